//! The directory tree as Bazel sees it: workspaces, packages, and what it ignores.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

const WORKSPACE_MARKERS: [&str; 4] = ["MODULE.bazel", "REPO.bazel", "WORKSPACE.bazel", "WORKSPACE"];

pub fn build_file_in(directory: &Path) -> Option<PathBuf> {
    // A dangling link counts. A directory does not: where case is ignored, it may be somebody's `build`.
    let is_present = |path: &PathBuf| path.symlink_metadata().is_ok() && !path.is_dir();
    ["BUILD.bazel", "BUILD"].into_iter().map(|name| directory.join(name)).find(is_present)
}

fn is_workspace(directory: &Path) -> bool {
    WORKSPACE_MARKERS.iter().any(|name| directory.join(name).is_file())
}

pub fn workspace_of(directory: &Path) -> Option<&Path> {
    directory.ancestors().find(|ancestor| is_workspace(ancestor))
}

/// The files below the absolute path `top`, by name, from the directories that `enter` accepts.
///
/// Hidden entries, other workspaces, links to directories and what `.bazelignore` names are left out.
pub fn files(top: &Path, mut enter: impl FnMut(&Path) -> bool) -> Vec<walkdir::Result<PathBuf>> {
    let ignored = workspace_of(top).map(ignored_directories).unwrap_or_default();
    let is_wanted = |entry: &DirEntry| {
        let path = entry.path();
        let is_closed = entry.file_type().is_dir() && (is_workspace(path) || ignored.iter().any(|each| each == path));
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || is_closed) && (!entry.file_type().is_dir() || enter(path))
    };
    let entries = WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let paths = entries.map(|entry| entry.map(DirEntry::into_path));
    paths.filter(|path| !path.as_ref().is_ok_and(|path| path.is_dir())).collect()
}

fn ignored_directories(workspace: &Path) -> Vec<PathBuf> {
    let list = std::fs::read_to_string(workspace.join(".bazelignore")).unwrap_or_default();
    list.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| workspace.join(line)).collect()
}

/// The Toolbox copies a spec's modules into each of its models, in `Spec.toolbox/Model`.
pub fn is_toolbox(directory: &Path) -> bool {
    directory.extension().is_some_and(|extension| extension == "toolbox")
}

/// The way from `base` down to `path`, as a label spells it, unless no label can.
pub fn label_path(base: &Path, path: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = path.strip_prefix(base).ok()?.iter().map(|part| part.to_str()).collect();
    let is_forbidden = |character: char| character == ':' || character == '\\' || character.is_control();
    Some(parts?.join("/")).filter(|text| !text.contains(is_forbidden))
}
