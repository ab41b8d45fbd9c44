//! A TOML file that a person wrote, and errors at their places in it.

use anyhow::Result;
use diagnostics::{Diagnostic, Location};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::Path;
use system::files;
use toml::Spanned;

pub struct TomlFile {
    pub text: String,
    pub shown: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

impl TomlFile {
    pub fn read(path: &Path, shown: &str) -> Result<Self> {
        Ok(Self { text: files::read_source(path, shown)?, shown: shown.to_owned() })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(&self.text).map_err(|error| self.error(error.span().map_or(0, |at| at.start), error.message()))
    }

    /// Comes before [`Self::parse`], since a later version may have keys that this one does not know.
    pub fn require_version(&self, supported: u32) -> Result<(), Diagnostic> {
        match self.parse::<Versioned>()?.version {
            Some(version) if *version.get_ref() == supported => Ok(()),
            Some(version) => {
                let cause = format!("this is version {version}, but this rules_formal reads only version {supported}");
                Err(self.error(version.span().start, &cause))
            }
            None => Err(self.error(0, &format!("the file must start with `version = {supported}`"))),
        }
    }

    pub fn error(&self, offset: usize, message: &str) -> Diagnostic {
        let before = self.text.get(..offset).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count();
        let place = Location::new(&self.shown, before.matches('\n').count() as u32 + 1, column as u32 + 1);
        Diagnostic::error(message.trim()).at(place)
    }
}
