package contest;

public class Sum {
    static int first(java.io.StreamTokenizer in) throws Exception {
        for (;;) {
            in.nextToken();
            break;
        }
        return (int) in.nval;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(first(new java.io.StreamTokenizer(System.in)) > 3);
    }
}
