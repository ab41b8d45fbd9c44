//! Reads what `--build_event_json_file` or `--build_event_binary_file` wrote. The file may end anywhere.

use anyhow::{Context, Result, anyhow, bail};
use bazel_client::Invocation;
use bazel_client::events::Event;
use diagnostics::{Diagnostic, Location};
use prost::Message;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

pub const MAX_EVENT_BYTES: usize = 256 << 20;
const HINT: &str = "Give the file of --build_event_json_file or --build_event_binary_file.";

pub fn read(path: &Path) -> Result<Invocation> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(BufReader::new(file), &path.display().to_string())
}

pub fn parse(mut bytes: impl BufRead, shown: &str) -> Result<Invocation> {
    let failure = || format!("cannot read {shown}");
    if bytes.fill_buf().with_context(failure)?.starts_with("\u{feff}".as_bytes()) {
        bytes.consume(3);
    }
    let start = bytes.fill_buf().with_context(failure)?;
    if start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff") {
        bail!("{shown} is in UTF-16. {HINT}");
    }
    // A binary file starts with a length, which may be the code of `{`, and then the tag of an event's ID.
    let mut visible = start.iter().filter(|byte| !byte.is_ascii_whitespace());
    let is_json = matches!((visible.next(), visible.next()), (Some(b'{'), Some(b'"') | None));
    let mut invocation = Invocation::default();
    let mut add = |event: Event| {
        let is_first = invocation.started.is_none();
        if is_first == event.started.is_none() {
            bail!(
                "{shown} does not hold the build events of {} Bazel command. {HINT}",
                if is_first { "a" } else { "one" }
            );
        }
        invocation.add(event);
        Ok(())
    };
    if is_json {
        json_events(bytes, shown, MAX_EVENT_BYTES as u64, &mut add)?;
    } else {
        binary_events(bytes, shown, &mut add)?;
    }
    Ok(invocation)
}

/// Fails once it has given as many bytes as are `left`.
struct Rationed<'a, R> {
    bytes: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.left.set(self.left.get().checked_sub(count as u64).ok_or_else(|| io::Error::other("it is too long"))?);
        Ok(count)
    }
}

fn json_events(bytes: impl BufRead, shown: &str, limit: u64, add: &mut impl FnMut(Event) -> Result<()>) -> Result<()> {
    let left = Cell::new(limit);
    for event in serde_json::Deserializer::from_reader(Rationed { bytes, left: &left }).into_iter() {
        left.set(limit);
        match event {
            Ok(event) => add(event)?,
            Err(error) if error.is_eof() => break,
            Err(error) => {
                let (place, cause) =
                    (Location::new(shown, error.line() as u32, error.column() as u32), error.to_string());
                let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
                return Err(Diagnostic::error(format!("this is not a build event: {cause}. {HINT}")).at(place).into());
            }
        }
    }
    Ok(())
}

fn binary_events(mut bytes: impl BufRead, shown: &str, add: &mut impl FnMut(Event) -> Result<()>) -> Result<()> {
    let mut offset = 0;
    loop {
        let refuse = |cause: &str| anyhow!("{shown}, at byte {offset}: this is not a build event: {cause}. {HINT}");
        let mut prefix = Vec::new();
        while prefix.last().is_none_or(|byte| byte & 0x80 != 0) && prefix.len() < 10 {
            if bytes.by_ref().take(1).read_to_end(&mut prefix)? == 0 {
                return Ok(());
            }
        }
        let length = prost::decode_length_delimiter(&*prefix).ok().filter(|length| *length <= MAX_EVENT_BYTES);
        let length = length.ok_or_else(|| refuse("it is too long"))?;
        let mut message = Vec::new();
        bytes.by_ref().take(length as u64).read_to_end(&mut message)?;
        // Each event starts with its ID, which is field 1.
        if message.first().is_some_and(|tag| *tag != 0x0a) {
            return Err(refuse("it has no ID"));
        } else if message.len() < length {
            return Ok(());
        }
        add(Event::decode(&*message).map_err(|error| refuse(&error.to_string()))?)?;
        offset += prefix.len() + length;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_on_each_event() {
        let read = |text: String| json_events(text.as_bytes(), "e", 20, &mut |_| Ok(()));
        read("{\"id\": {}}\n".repeat(9)).unwrap();
        let error = read(format!("{{\"id\": {{}}}}\n{{\"x\": \"{}\"}}", "a".repeat(99))).unwrap_err().to_string();
        assert!(error.contains("this is not a build event: it is too long"), "{error}");
    }
}
