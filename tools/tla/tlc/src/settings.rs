//! What a program of the bridge is asked to do. Settings.java reads it.

use crate::jvm::Jvm;
use anyhow::Result;
use std::fmt::Display;

/// From the working directory. In a file, the settings meet no limit on the length of a command.
const FILE: &str = "../../settings";

/// System properties, in the form of an argument file of `java`.
pub struct Settings(String);

impl Default for Settings {
    /// With these, the JVM ends when this process has gone.
    fn default() -> Self {
        Self(String::new()).set("parent", std::process::id())
    }
}

impl Settings {
    pub fn set(self, name: &str, value: impl Display) -> Self {
        self.list(name, [value])
    }

    /// Also takes an `Option`. With no values, Java finds the setting absent.
    pub fn list(mut self, name: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        let values: Vec<_> = values.into_iter().map(|value| escaped(&value.to_string())).collect();
        if !values.is_empty() {
            self.0 += &format!("-Dformal.{name}={}\n", values.join(","));
        }
        self
    }

    /// Returns the flag that hands them to the JVM.
    pub fn write(&self, jvm: &Jvm) -> Result<String> {
        jvm.write(FILE, &self.0).map(|()| format!("@{FILE}"))
    }
}

/// As in a URL, so that neither the launcher nor the locale changes the text.
fn escaped(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_end_its_value_or_its_line() {
        let settings = Settings(String::new()).list("goals", ["f[1, é]", "\"\n-Xmx1"]).list("view", None::<u8>);
        assert_eq!(settings.0, "-Dformal.goals=f%5B1%2C%20%C3%A9%5D,%22%0A%2DXmx1\n");
    }
}
