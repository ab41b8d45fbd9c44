//! What a command found, for people and as JSON.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use crate::pins::{CRATES, Profile};
use crate::selection::Chosen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Intact,
    Fetched,
    Repaired,
    /// No mirror is set, and Bazel will fetch the file when a target needs it.
    Unmirrored,
    Missing,
    Damaged,
    /// It could not be fetched or read.
    Failed,
}

impl Status {
    const ALL: [Self; 7] =
        [Self::Intact, Self::Fetched, Self::Repaired, Self::Unmirrored, Self::Missing, Self::Damaged, Self::Failed];

    fn exit_code(self) -> u8 {
        match self {
            Self::Intact | Self::Fetched | Self::Repaired | Self::Unmirrored => 0,
            Self::Missing | Self::Damaged => 1,
            Self::Failed => 2,
        }
    }

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug, Serialize)]
pub struct FileReport {
    pub file: String,
    pub tools: Vec<String>,
    pub sha256: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl FileReport {
    pub fn new(Chosen { pin, tools }: &Chosen, (status, detail): (Status, Option<String>)) -> Self {
        let tools = tools.iter().cloned().collect();
        Self { file: pin.file.clone(), tools, sha256: pin.sha256.clone(), status, detail }
    }

    pub fn serves(&self, tool: &str) -> bool {
        self.tools.iter().any(|name| name.split('@').next() == Some(tool))
    }
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub directory: Option<PathBuf>,
    pub profile: Profile,
    pub platforms: Vec<String>,
    pub files: Vec<FileReport>,
    /// Tools that are not among `files`, and why.
    pub left_out: Vec<String>,
    /// What to do next.
    pub advice: Vec<String>,
}

impl Report {
    pub fn exit_code(&self) -> u8 {
        self.files.iter().map(|file| file.status.exit_code()).max().unwrap_or(0)
    }

    pub fn any(&self, status: Status) -> bool {
        self.files.iter().any(|file| file.status == status)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let directory = self.directory.as_ref().map_or("none".into(), |path| path.display().to_string());
        writeln!(f, "Mirror: {directory}\nProfile: {}, for {}\n", self.profile, self.platforms.join(", "))?;
        let (crates, tools): (Vec<_>, Vec<_>) = self.files.iter().partition(|file| file.serves(CRATES));
        for file in tools {
            line(f, file, &format!("{}: {}", file.tools.join(", "), file.file))?;
        }
        // Crates are many, so those that fared alike share a line.
        let mut groups: Vec<(&FileReport, usize)> = Vec::new();
        for file in crates {
            match groups.iter_mut().find(|(first, _)| (first.status, &first.detail) == (file.status, &file.detail)) {
                Some((_, others)) => *others += 1,
                None => groups.push((file, 0)),
            }
        }
        for (first, others) in groups {
            let more = if others > 0 { format!(" and {others} more") } else { String::new() };
            line(f, first, &format!("{CRATES}: {}{more}", first.file))?;
        }
        for reason in &self.left_out {
            writeln!(f, "{:<10} {reason}", "left out")?;
        }
        let counts = Status::ALL.into_iter().filter(|status| self.any(*status)).map(|status| {
            format!("{} {}", self.files.iter().filter(|file| file.status == status).count(), status.word())
        });
        writeln!(f, "\nFiles: {}.", counts.collect::<Vec<_>>().join(", "))?;
        self.advice.iter().try_for_each(|advice| writeln!(f, "{advice}"))
    }
}

fn line(f: &mut fmt::Formatter, file: &FileReport, name: &str) -> fmt::Result {
    writeln!(f, "{:<10} {name}", file.status.word())?;
    file.detail.iter().flat_map(|detail| detail.lines()).try_for_each(|detail| writeln!(f, "{:<10}   {detail}", ""))
}
