//! Results as they were found, before any judgement. An archive holds one of these.

use crate::delivered::Delivered;
use crate::plan::Plans;
use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use verdicts::result::{CheckResult, SCHEMA_VERSION};

const RESULT: &str = "test.outputs/result.json";
pub const ZIPPED_OUTPUTS: &str = "test.outputs/outputs.zip";
const MAX_RESULT_BYTES: u64 = 64 << 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Run {
    /// Where the results came from, in words.
    pub source: String,
    /// Why some may be missing.
    pub gaps: Vec<String>,
    pub plans: Plans,
    /// For each check, by label, one for each shard and repetition.
    pub executions: BTreeMap<String, Vec<Execution>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Execution {
    /// Bazel's word, such as `PASSED` or `TIMEOUT`. None if it is not known.
    pub status: Option<String>,
    pub milliseconds: Option<u64>,
    pub cached: Option<bool>,
    /// How often Bazel tried again after a failure.
    pub retries: u32,
    pub result: Option<CheckResult>,
    /// Why a `result.json` that was delivered is of no use.
    pub fault: Option<String>,
    /// By their paths in the test's directory.
    #[serde(skip)]
    pub files: BTreeMap<String, Delivered>,
}

impl Execution {
    /// Reads the result from among `files`.
    pub fn with_result(mut self) -> Self {
        match self.read_result() {
            Ok(result) => self.result = result,
            Err(error) => self.fault = Some(format!("{error:#}")),
        }
        self
    }

    /// The path of one of its undeclared outputs. One that is zipped is unpacked into a temporary file.
    pub fn output(&self, name: &str) -> Result<Option<PathBuf>> {
        let Some(zipped) = self.files.get(ZIPPED_OUTPUTS) else {
            return Ok(self.files.get(&format!("test.outputs/{name}")).map(|file| file.path.clone()));
        };
        let mut zip = zip::ZipArchive::new(File::open(&zipped.path)?).context("cannot open outputs.zip")?;
        let Ok(mut member) = zip.by_name(name) else { return Ok(None) };
        let (mut file, path) = tempfile::Builder::new().suffix(name).tempfile()?.keep()?;
        std::io::copy(&mut member, &mut file).context("cannot unpack outputs.zip")?;
        Ok(Some(path))
    }

    fn read_result(&self) -> Result<Option<CheckResult>> {
        let delivered = |name| self.files.get(name).filter(|file| file.path.exists());
        let too_large = || anyhow!("its result.json is larger than the limit of {} MiB", MAX_RESULT_BYTES >> 20);
        let bytes = match (delivered(RESULT), delivered(ZIPPED_OUTPUTS)) {
            (Some(file), _) if file.path.metadata()?.len() > MAX_RESULT_BYTES => return Err(too_large()),
            (Some(file), _) => file.read()?,
            (None, Some(file)) => {
                file.verify()?;
                let mut zip = zip::ZipArchive::new(File::open(&file.path)?).context("cannot open outputs.zip")?;
                let Ok(member) = zip.by_name("result.json") else { return Ok(None) };
                ensure!(member.size() <= MAX_RESULT_BYTES, too_large());
                let mut bytes = Vec::new();
                member.take(MAX_RESULT_BYTES).read_to_end(&mut bytes).context("cannot unpack outputs.zip")?;
                bytes
            }
            (None, None) => return Ok(None),
        };
        let result: CheckResult = serde_json::from_slice(&bytes).context("cannot understand its result.json")?;
        ensure!(result.schema_version == SCHEMA_VERSION, "its result.json is of version {}", result.schema_version);
        Ok(Some(result))
    }
}

/// A test's directory within `bazel-testlogs`.
pub fn directory_of(label: &str) -> String {
    let (repository, target) = label.split_once("//").unwrap_or(("", label));
    let path = target.replacen(':', "/", 1).trim_start_matches('/').to_owned();
    match repository.trim_start_matches('@') {
        "" => path,
        repository => format!("external/{repository}/{path}"),
    }
}
