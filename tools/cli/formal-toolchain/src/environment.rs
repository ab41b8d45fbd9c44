//! What the environment says about the profile and the mirror.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use crate::arguments::Choice;
use crate::paths::{absolute, path_variable};
use crate::pins::Profile;

pub fn mirror(choice: &Choice) -> Result<Option<PathBuf>> {
    choice.directory.clone().or_else(|| path_variable("RULES_FORMAL_MIRROR")).map(|path| absolute(&path)).transpose()
}

/// The profile that Bazel would use, unless the command line names one.
pub fn profile(choice: &Choice) -> Result<Profile> {
    let parse = |name: &str, origin: &str| {
        Profile::from_str(name.trim(), false)
            .map_err(|_| anyhow!("{origin}: the profile is {:?}, but must be upstream or packages", name.trim()))
    };
    if let Some(profile) = choice.profile {
        return Ok(profile);
    }
    if let Some(name) = path_variable("RULES_FORMAL_PROFILE") {
        return parse(&name.to_string_lossy(), "RULES_FORMAL_PROFILE");
    }
    if let Some(file) = bazelw_state().map(|state| state.join("profile"))
        && let Ok(name) = std::fs::read_to_string(&file)
    {
        return parse(&name, &file.display().to_string());
    }
    Ok(Profile::Upstream)
}

fn bazelw_state() -> Option<PathBuf> {
    path_variable("RULES_FORMAL_CACHE").or_else(|| {
        let cache = path_variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))?;
        Some(cache.join("rules_formal"))
    })
}

pub fn host_platform() -> String {
    format!("{}-{}", env::consts::OS, env::consts::ARCH)
}

/// Finds a program on PATH. On Windows, Maven is a `.cmd` script, which `Command` alone would not find.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|directory| suffixes.iter().map(move |suffix| directory.join(format!("{name}{suffix}"))))
        .find(|path| path.is_file())
        .and_then(|path| std::path::absolute(path).ok())
}
