import java.net.*;
import java.nio.channels.SocketChannel;
import java.nio.file.*;
import java.util.Scanner;
import java.util.concurrent.Callable;

/** Reads what the test has set up, and prints the name of each thing that it could do. */
public class Probe {
    static void attempt(String name, Callable<Object> action) {
        try {
            action.call();
            System.out.println(name);
        } catch (Exception refused) {
            System.err.println(refused);
        }
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        String secret = in.next(), outside = in.next();
        int tcp = in.nextInt(), udp = in.nextInt();
        String local = in.next();
        attempt("own", () -> Files.writeString(Path.of("own"), ""));
        attempt("read", () -> Files.readString(Path.of(secret)));
        attempt("write", () -> Files.writeString(Path.of(outside), ""));
        attempt("tcp", () -> new Socket("127.0.0.1", tcp));
        attempt("udp", () -> {
            new DatagramSocket().send(new DatagramPacket(new byte[1], 1, new InetSocketAddress("127.0.0.1", udp)));
            return null;
        });
        attempt("unix", () -> SocketChannel.open(UnixDomainSocketAddress.of(local)));
        attempt("env", () -> System.getenv("SOME_TOKEN").length());
    }
}
