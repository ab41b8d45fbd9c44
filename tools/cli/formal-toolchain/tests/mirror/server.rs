//! A loopback HTTP server that misbehaves on demand.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Clone)]
pub enum Reply {
    Body(Vec<u8>),
    Status(u16),
    Redirect(String),
    /// Announces the whole body, sends half and hangs up.
    Truncated(Vec<u8>),
    /// Announces the whole body, sends half and waits for the client to leave.
    Stalled(Vec<u8>),
    /// Never sends a header.
    Silent,
    /// Sends a byte now and then, for ever.
    Drip,
}

pub fn body(bytes: impl AsRef<[u8]>) -> Reply {
    Reply::Body(bytes.as_ref().to_vec())
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Gives the replies in turn, and repeats the last.
    pub fn start(replies: impl Into<Vec<Reply>>) -> Self {
        let replies = replies.into();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for (index, stream) in listener.incoming().flatten().enumerate() {
                let head = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                requests.lock().unwrap().push(head.collect::<Vec<_>>().join("\n"));
                let reply = replies[index.min(replies.len() - 1)].clone();
                std::thread::spawn(move || answer(stream, reply));
            }
        });
        server
    }

    /// The head of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn answer(mut stream: TcpStream, reply: Reply) -> io::Result<()> {
    let mut send = |status: u16, header: String, bytes: &[u8]| {
        write!(stream, "HTTP/1.1 {status} Reply\r\nConnection: close\r\n{header}\r\n\r\n")?;
        stream.write_all(bytes)
    };
    let length = |bytes: &[u8]| format!("Content-Length: {}", bytes.len());
    match reply {
        Reply::Body(bytes) => send(200, length(&bytes), &bytes),
        Reply::Status(status) => send(status, length(&[]), &[]),
        Reply::Redirect(url) => send(302, format!("Location: {url}"), &[]),
        Reply::Truncated(bytes) => send(200, length(&bytes), &bytes[..bytes.len() / 2]),
        Reply::Stalled(bytes) => {
            send(200, length(&bytes), &bytes[..bytes.len() / 2])?;
            stream.read(&mut [0]).map(drop)
        }
        Reply::Silent => stream.read(&mut [0]).map(drop),
        Reply::Drip => {
            send(200, "Server: drip".into(), &[])?;
            loop {
                stream.write_all(b".")?;
                std::thread::sleep(Duration::from_millis(20));
            }
        }
    }
}
