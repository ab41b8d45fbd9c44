//! The two ends of a bare round trip. Each sends recorded lines, and parses nothing.
//!
//! `pipes ask QUESTIONS PROGRAM...` asks the program, and `pipes answer ANSWERS` is such a program.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::process::{Command, Stdio};

fn is_question(line: &[u8]) -> bool {
    line.starts_with(br#"{"proto_step":"next"#) || line.starts_with(br#"{"proto_step":"init"#)
}

fn ask(mut questions: impl BufRead, command: &[String]) -> io::Result<()> {
    let mut program = Command::new(&command[0]);
    let mut child = program.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (mut message, mut answer) = (Vec::new(), Vec::new());
    loop {
        let start = message.len();
        if questions.read_until(b'\n', &mut message)? == 0 {
            drop(input);
            return child.wait().map(|status| assert!(status.success()));
        }
        if is_question(&message[start..]) {
            input.write_all(&message)?;
            message.clear();
            answer.clear();
            assert!(output.read_until(b'\n', &mut answer)? > 0);
        }
    }
}

fn answer(mut answers: impl BufRead) -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), File::from(io::stdout().as_fd().try_clone_to_owned()?));
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        if is_question(&line) {
            line.clear();
            answers.read_until(b'\n', &mut line)?;
            output.write_all(&line)?;
        }
        line.clear();
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let recorded = BufReader::new(File::open(&arguments[2])?);
    if arguments[1] == "ask" { ask(recorded, &arguments[3..]) } else { answer(recorded) }
}
