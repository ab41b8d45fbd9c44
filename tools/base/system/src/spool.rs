//! A list that moves to disk as it grows, so that a long trace costs no memory.

use serde::{Serialize, de::DeserializeOwned};
use std::io::{self, BufReader, Seek, Write};
use std::marker::PhantomData;
use std::path::Path;
use tempfile::SpooledTempFile;

const BYTES_KEPT_IN_MEMORY: usize = 1 << 20;

pub struct Spool<T> {
    file: SpooledTempFile,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Spool<T> {
    pub fn new_in(directory: &Path) -> Self {
        Self { file: SpooledTempFile::new_in(BYTES_KEPT_IN_MEMORY, directory), len: 0, item: PhantomData }
    }

    pub fn push(&mut self, item: &T) -> io::Result<()> {
        self.file.write_all(&serde_json::to_vec(item)?)?;
        self.len += 1;
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn into_items(mut self) -> io::Result<impl Iterator<Item = io::Result<T>>> {
        self.file.rewind()?;
        Ok(serde_json::Deserializer::from_reader(BufReader::new(self.file)).into_iter().map(|item| Ok(item?)))
    }
}
