//! A model while its comments are edited.

use super::json::{Json, encode};
use super::text;
use crate::project::Project;
use anyhow::{Context, Result};
use diagnostics::text::did_you_mean;
use link_resolver::annotation;
use link_resolver::model::{LinkComment, ModelFile};
use link_table::annotation::Selector;
use std::collections::BTreeMap;

const LISTS: [&str; 3] = ["bind", "exclude", "instance"];

pub struct Draft<'a> {
    project: &'a Project,
    /// The edited comments, by their place among the model's.
    edited: BTreeMap<usize, Json>,
}

impl<'a> Draft<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, edited: BTreeMap::new() }
    }

    fn ids(comment: &LinkComment) -> impl Iterator<Item = &str> {
        let annotation = &comment.annotation;
        let ids = annotation.bind.iter().map(|each| &each.id).chain(annotation.exclude.iter().map(|each| &each.id));
        ids.chain(annotation.instance.iter().map(|each| &each.id)).map(String::as_str)
    }

    /// The comments that give `id`, with their places. In a sound model there is at most one.
    pub fn holders(&self, id: &str) -> Vec<(usize, &'a LinkComment)> {
        self.project
            .model
            .comments
            .iter()
            .enumerate()
            .filter(|(_, each)| Self::ids(each).any(|own| own == id))
            .collect()
    }

    pub fn unknown(&self, id: &str) -> String {
        let model = &self.project.model;
        format!(
            "no @link comment in {} has the ID {id}.{}",
            model.name(),
            did_you_mean(id, model.comments.iter().flat_map(Self::ids))
        )
    }

    pub fn json(&mut self, place: usize) -> &mut Json {
        let model = &self.project.model;
        let LinkComment { location, json, .. } = &model.comments[place];
        self.edited.entry(place).or_insert_with(|| Json(model.text_at(location)[json.clone()].to_owned()))
    }

    /// Sets a key of the entry that has `id`.
    pub fn set(&mut self, place: usize, id: &str, key: &str, value: &str) -> Result<()> {
        let json = self.json(place);
        let entry =
            LISTS.iter().find_map(|list| json.entry(list, "id", id).transpose()).context("the comment changed")??;
        json.set(&entry, key, value)
    }

    pub fn set_selector(&mut self, place: usize, id: &str, selector: &Selector) -> Result<()> {
        match self.project.model.comments[place].annotation.instance.is_empty() {
            true => self.set(place, id, "source", &encode(selector)?),
            false => self.set(place, id, "field", &encode(&selector.symbol)?),
        }
    }

    pub fn remove(&mut self, place: usize, id: &str) -> Result<()> {
        self.json(place).remove_entries("capture", "binding", id)?;
        LISTS.iter().try_for_each(|list| self.json(place).remove_entries(list, "id", id))
    }

    /// The model's files, as edited.
    pub fn files(&self) -> Result<Vec<ModelFile>> {
        let model = &self.project.model;
        let mut files = model.files.clone();
        for (place, json) in self.edited.iter().rev() {
            let LinkComment { bytes, json: old, location, .. } = &model.comments[*place];
            let source = model.text_at(location);
            let comment = match json.is_empty()? {
                true => String::new(),
                false => [&source[bytes.start..old.start], checked(&json.0)?, &source[old.end..bytes.end]].concat(),
            };
            for file in files.iter_mut().filter(|file| file.path == location.path) {
                text::replace(&mut file.text, bytes.clone(), &comment);
            }
        }
        Ok(files)
    }
}

/// `json`, if a model may hold it.
pub fn checked(json: &str) -> Result<&str> {
    match annotation::read(&format!("@link {json}")) {
        Some(Err(fault)) => anyhow::bail!("{}. Nothing was written.", fault.message),
        _ => Ok(json),
    }
}
