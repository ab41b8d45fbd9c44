use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::server::{Server, body};
use crate::site::{Site, pin};
use Entry::{File, HardLink, Symlink};

#[derive(Clone, Copy, Debug)]
enum Entry {
    File(&'static str),
    Symlink(&'static str, &'static str),
    HardLink(&'static str, &'static str),
}

fn tar(entries: &[Entry]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for entry in entries {
        let (kind, path, target) = match *entry {
            File(path) => (tar::EntryType::Regular, path, ""),
            Symlink(path, target) => (tar::EntryType::Symlink, path, target),
            HardLink(path, target) => (tar::EntryType::Link, path, target),
        };
        // The builder's own setters refuse these paths.
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
        header.set_entry_type(kind);
        header.set_size(0);
        header.set_cksum();
        builder.append(&header, std::io::empty()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(entries: &[Entry], content: &[u8]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        match *entry {
            File(path) => {
                writer.start_file(path, SimpleFileOptions::default()).unwrap();
                writer.write_all(content).unwrap();
            }
            Symlink(path, target) => writer.add_symlink(path, target, SimpleFileOptions::default()).unwrap(),
            HardLink(..) => panic!("zip files have no hard links"),
        }
    }
    writer.finish().unwrap().into_inner()
}

fn in_every_format(entries: &[Entry]) -> [(&'static str, Vec<u8>); 4] {
    let tar = tar(entries);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar).unwrap();
    let mut xz = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    xz.write_all(&tar).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&tar[..], ruzstd::encoding::CompressionLevel::Uncompressed);
    [
        ("tool.tar.gz", gzip.finish().unwrap()),
        ("tool.tar.xz", xz.finish().unwrap()),
        ("tool.zip", zip(entries, b"text")),
        ("tool.conda", zip(&[File("pkg-tool.tar.zst")], &zstd)),
    ]
}

fn site(name: &str, archive: &[u8]) -> Site {
    Site::new(&[pin(name, archive, &Server::start([body(archive)]))])
}

#[test]
fn ordinary_archives_are_stored_as_they_came() {
    let entries = [
        File("./jdk/legal/java.base/LICENSE"),
        File("jdk/odd..name"),
        Symlink("jdk/legal/java.sql/LICENSE", "../java.base/LICENSE"),
        Symlink("jdk/licences", "legal"),
        Symlink("LICENSE", "jdk/licences/java.sql/LICENSE"),
    ];
    let hard = ("tool.tar", tar(&[File("a/b"), HardLink("c/d", "a/b")]));
    for (name, archive) in in_every_format(&entries).into_iter().chain([hard]) {
        let site = site(name, &archive);
        site.run("restore", 0);
        assert_eq!(site.mirror(), [name]);
        assert_eq!(site.read(&format!("mirror/{name}")), archive);
    }
}

#[test]
fn entries_that_escape_are_refused_even_with_the_pinned_hash() {
    let cases: [&[Entry]; 9] = [
        &[File("fine"), File("../outside")],
        &[File("a/../../outside")],
        &[File("/outside")],
        &[File("..\\outside")],
        &[File("C:/outside")],
        &[Symlink("a/outside", "../..")],
        &[Symlink("outside", "/somewhere")],
        &[Symlink("here", "."), Symlink("here/outside", "..")],
        &[Symlink("outside", "here/.."), Symlink("here", ".")],
    ];
    let hard_links = [
        ("tool.tar", tar(&[HardLink("a/outside", "../file")])),
        ("tool.tar", tar(&[Symlink("a/up", ".."), HardLink("outside", "a/up")])),
    ];
    for (name, archive) in cases.into_iter().flat_map(in_every_format).chain(hard_links) {
        let site = site(name, &archive);
        site.run("restore", 2).says("outside\" would escape the directory");
        assert!(site.mirror().is_empty());
        assert!(!site.path("outside").exists());
    }
}

#[test]
fn an_unreadable_archive_is_refused() {
    for (name, _) in in_every_format(&[]) {
        let site = site(name, b"<html>a login page that was pinned by mistake</html>");
        site.run("restore", 2).says("cannot read the archive");
        assert!(site.mirror().is_empty());
    }
}
