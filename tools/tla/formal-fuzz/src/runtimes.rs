//! Where the checkers are.

use anyhow::Result;
use apalache::server::{Kind, Server};
use apalache_grpc::Client;
use serde::Deserialize;
use std::path::{Path, PathBuf, absolute};
use system::runfiles::Runfiles;
use tlc::runtime::Runtime;

const HEAP_MEGABYTES: u64 = 1024;

#[derive(Clone, Deserialize)]
pub struct Runtimes {
    pub runtime: Runtime,
    pub apalache: Option<apalache::Runtime>,
    pub engine: Option<PathBuf>,
}

impl Runtimes {
    pub fn found_in(&self, runfiles: &Runfiles) -> Result<Self> {
        let apalache = self.apalache.as_ref().map(|runtime| runtime.found_in(runfiles)).transpose()?;
        let engine = self.engine.as_ref().map(|name| runfiles.path(&name.to_string_lossy())).transpose()?;
        Ok(Self { runtime: self.runtime.found_in(runfiles)?, apalache, engine: engine.map(absolute).transpose()? })
    }
}

pub fn apalache_client(runtime: &apalache::Runtime, scratch: &Path) -> Result<Client> {
    let jvm = apalache::Jvm::stage(runtime, scratch, HEAP_MEGABYTES, &["-XX:TieredStopAtLevel=1".to_owned()])?;
    Client::new(Box::new(Server::new(jvm, Kind::Checker)))
}
