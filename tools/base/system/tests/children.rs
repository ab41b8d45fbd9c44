//! Deadlines and kills, on every system. `cargo test` builds the child, unless it is told to build only this test.

use std::io::{ErrorKind, Read};
use std::net::{TcpListener, TcpStream};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use system::peer::{Fault, Peer};
use system::process::{self, Ending};
use system::program;

const PATIENCE: Duration = Duration::from_secs(30);

/// An emulator that cannot start programs of its own architecture needs a native child in `RULES_FORMAL_TEST_CHILD`.
fn child(arguments: &[&str]) -> Command {
    let examples = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples");
    let built = examples.join("child").with_extension(std::env::consts::EXE_EXTENSION);
    let mut command = Command::new(std::env::var_os("RULES_FORMAL_TEST_CHILD").map_or(built, PathBuf::from));
    command.args(arguments);
    command
}

fn soon() -> Instant {
    Instant::now() + Duration::from_millis(200)
}

fn late() -> Instant {
    Instant::now() + PATIENCE
}

fn listener() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    (listener, address)
}

fn assert_its_holder_ends(mut connection: TcpStream) {
    connection.set_read_timeout(Some(PATIENCE)).unwrap();
    let read = connection.read(&mut [0]).map_err(|error| error.kind());
    assert!(matches!(read, Ok(0) | Err(ErrorKind::ConnectionReset)), "it lives on: {read:?}");
}

#[test]
fn a_checker_and_a_program_end_at_the_deadline() {
    let ending = process::run(child(&["sleep"]), Some(soon()), |_| ControlFlow::Continue(()));
    assert_eq!(ending.unwrap(), Ending::TimedOut);
    let logs = tempfile::tempdir().unwrap();
    let ending = program::run(child(&["sleep"]), Some(soon()), &logs.path().join("out"), &logs.path().join("err"));
    assert_eq!(ending.unwrap(), Ending::TimedOut);
}

#[test]
fn a_checker_that_has_said_enough_is_killed() {
    let (listener, address) = listener();
    let ending = process::run(child(&["hold", &address]), Some(late()), |_| ControlFlow::Break(()));
    assert_eq!(ending.unwrap(), Ending::Stopped);
    assert_its_holder_ends(listener.accept().unwrap().0);
}

#[test]
fn a_peer_gets_and_gives_more_than_a_pipe_holds() {
    let mut peer = Peer::start(child(&["echo"]), None).unwrap();
    for line in ["é".repeat(1 << 20), "short".to_owned()] {
        peer.send(format!("{line}\n").as_bytes());
        assert!(peer.receive(late()) == Ok(line.as_bytes()));
        assert!(!peer.is_behind());
    }
    peer.close_input();
    assert_eq!(peer.exit_by(late()), Some(Ending::Exited(0)));
}

#[test]
fn a_peer_that_neither_reads_nor_answers_holds_nothing_up() {
    let mut peer = Peer::start(child(&["sleep"]), None).unwrap();
    peer.send(&vec![b'x'; 4 << 20]);
    assert_eq!(peer.receive(soon()), Err(Fault::Silent));
    assert!(peer.is_behind());
}

#[test]
fn a_peer_that_exits_leaves_its_code_and_its_last_words() {
    let mut peer = Peer::start(child(&["fail"]), None).unwrap();
    assert_eq!(peer.receive(late()), Err(Fault::Ended(Ending::Exited(3))));
    assert_eq!(peer.stop(), "last words");
}

#[test]
fn stopping_a_peer_kills_its_children() {
    let (listener, address) = listener();
    let mut peer = Peer::start(child(&["launch", &address]), None).unwrap();
    assert_eq!(peer.receive(late()), Ok(&b"holding"[..]));
    peer.stop();
    assert_its_holder_ends(listener.accept().unwrap().0);
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_checker_dies_with_a_tool_that_is_killed() {
    let (listener, address) = listener();
    let mut tool = child(&["supervise", &address]).spawn().unwrap();
    let (connection, _) = listener.accept().unwrap();
    tool.kill().and_then(|()| tool.wait()).unwrap();
    assert_its_holder_ends(connection);
}
