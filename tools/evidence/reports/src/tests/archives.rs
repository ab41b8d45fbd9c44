use super::*;
use crate::archive::{self, Opened};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use std::fs;
use std::io::{Read, Write};

fn written(run: &Run) -> Vec<u8> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.tar.gz");
    archive::write(&path, run, "<p>the page</p>").unwrap();
    fs::read(path).unwrap()
}

fn open(bytes: &[u8]) -> Result<Box<Run>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    match archive::open(file.path()).unwrap() {
        Opened::Intact(run) => Ok(run),
        Opened::Damaged(damage) => Err(damage.join(" ")),
    }
}

#[test]
fn an_archive_keeps_fields_that_we_do_not_know_and_is_reproducible() {
    let mut result = result(Verdict::Passed, "pass", "2");
    result.sections.insert("proof", serde_json::json!({"goals": 3}));
    let run = run_of(plan("pass"), vec![ran(result)]);
    let read = open(&written(&run)).unwrap();
    assert_eq!(read.executions[LABEL][0].result.as_ref().unwrap().sections["proof"]["goals"], 3);
    assert_eq!(written(&read), written(&run));
}

#[test]
fn every_changed_missing_or_added_byte_is_found() {
    let bytes = written(&passing_run());
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 1 << (index % 8);
        assert!(open(&changed).is_err(), "byte {index} was changed");
        assert!(open(&bytes[..index]).is_err(), "it was cut at {index}");
    }
    assert!(open(&[&bytes[..], &[0]].concat()).is_err());
}

#[test]
fn a_member_that_was_edited_and_packed_again_is_named() {
    let mut tar = Vec::new();
    GzDecoder::new(&written(&passing_run())[..]).read_to_end(&mut tar).unwrap();
    let start = tar.windows(8).position(|window| window == b"the page").unwrap();
    tar[start] = b'T';
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&tar).unwrap();
    let damage = open(&packed.finish().unwrap()).err().unwrap();
    assert!(damage.starts_with("It has no seal") && damage.ends_with("report.html was changed."), "{damage}");
}
