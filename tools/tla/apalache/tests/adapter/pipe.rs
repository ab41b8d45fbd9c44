use apalache::finding::{self, Finding};
use apalache::pipe::Pipe;
use apalache::server::{Host, Kind, Server};
use apalache::{Jvm, Runtime, jvm};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

/// In the place of `java`. It numbers its answers, so a new process shows.
const LAUNCHER: &str = r#"#!/bin/sh
case "$*" in *serve*) echo "no port today" >&2; exit 1;; esac
count=0
while read -r command rest; do
  count=$((count + 1))
  case $command in
    die) kill -9 $$;;
    hang) read -r never;;
    full) echo "Terminating due to java.lang.OutOfMemoryError: Java heap space"; exit 3;;
    old) echo "@!@!@FORMAL old_java"; exit 3;;
  esac
  printf '# APALACHE version: %s | b I@00:00:00.000\nType checker [OK] I@00:00:00.000\nEXITCODE: OK\n' $count
  echo "@!@!@FORMAL exit 0"
done
"#;

#[test]
fn one_jvm_answers_until_it_dies_or_hangs() {
    let directory = tempfile::tempdir().unwrap();
    let java = directory.path().join("java");
    std::fs::write(&java, LAUNCHER).unwrap();
    std::fs::set_permissions(&java, std::fs::Permissions::from_mode(0o755)).unwrap();
    let runtime = Runtime { java, jar: "jar".into(), launcher: "launcher".into() };
    let stage = || Jvm::stage(&runtime, directory.path(), 64, &[]).unwrap();
    let mut pipe = Pipe::new(stage());
    let mut ask = |command: &str| {
        let deadline = if command == "hang" { Instant::now() + Duration::from_millis(50) } else { jvm::never() };
        let run = pipe.run(&[command.to_owned()], deadline, &mut |_| {}).map_err(|error| error.to_string())?;
        Ok::<_, String>((finding::of_typecheck(&run), run.transcript.version))
    };
    let answer = |number: &str| Ok((Finding::WellTyped, Some(number.to_owned())));
    assert_eq!([ask("typecheck"), ask("typecheck")], [answer("1"), answer("2")]);
    let killed = Finding::Unconfirmed("its JVM was killed by signal 9".into());
    for (command, finding) in [("die", killed), ("hang", Finding::TimedOut), ("full", Finding::OutOfMemory)] {
        assert_eq!([ask(command), ask("typecheck")], [Ok((finding, None)), answer("1")]);
    }
    assert!(ask("old").unwrap_err().contains("JDK 21 or later"));
    let error = Server::new(stage(), Kind::Explorer).address(jvm::never()).unwrap_err().to_string();
    assert!(error.starts_with("cannot start Apalache's server") && error.ends_with("no port today"), "{error}");
}
