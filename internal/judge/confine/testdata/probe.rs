//! Reads what the test has set up, and prints the name of each thing that it could do.
use std::net::{TcpStream, UdpSocket};
use std::os::unix::net::UnixStream;
use std::{env, fs, io};

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let loopback = |port: &str| format!("127.0.0.1:{port}");
    for (name, done) in [
        ("own", fs::write("own", "").is_ok()),
        ("read", fs::read(words[0]).is_ok()),
        ("write", fs::write(words[1], "").is_ok()),
        ("tcp", TcpStream::connect(loopback(words[2])).is_ok()),
        ("udp", UdpSocket::bind("127.0.0.1:0").and_then(|s| s.send_to(b"x", loopback(words[3]))).is_ok()),
        ("unix", UnixStream::connect(words[4]).is_ok()),
        ("env", env::var("SOME_TOKEN").is_ok()),
    ] {
        if done {
            println!("{name}");
        }
    }
}
