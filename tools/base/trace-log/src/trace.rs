//! A trace while it is read, and what is kept of it for messages afterwards.

use crate::log::Field;
use crate::order::{Order, Precedence};
use crate::packed::{Shape, Writer};
use crate::{Header, Source};
use anyhow::Result;
use diagnostics::{Diagnostic, Location};
use model_values::value::Value;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::path::Path;

pub(crate) const NONE: u32 = u32::MAX;

/// Numbers things in the order in which they first come.
pub(crate) struct Numbering<T>(HashMap<T, u32>);

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Hash + Eq> Numbering<T> {
    pub fn number(&mut self, thing: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(thing).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut numbered: Vec<_> = self.0.into_iter().collect();
        numbered.sort_unstable_by_key(|(_, number)| *number);
        numbered.into_iter().map(|(thing, _)| thing).collect()
    }
}

/// Where an event came from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub file: u32,
    pub line: u32,
    pub(crate) actor: u32,
    source: u32,
    shape: u32,
}

pub struct Unpacked {
    pub header: Option<Header>,
    pub notes: BTreeSet<String>,
    pub(crate) writer: Writer,
    pub(crate) precedence: Precedence,
    pub(crate) origins: Vec<Origin>,
    pub(crate) actors: Numbering<String>,
    pub(crate) identities: Vec<BTreeSet<Value>>,
    pub(crate) skipped_lines: u64,
    /// Those of `fields` that no event has had yet, with their paths.
    pub(crate) absent_fields: Vec<(Field, String)>,
    files: Vec<Source>,
    sources: Numbering<String>,
    shapes: Numbering<Shape>,
    offsets: Vec<u32>,
}

impl Unpacked {
    pub(crate) fn new(packed: &Path, order: Order) -> Result<Self> {
        let (header, notes, origins, actors, identities, skipped_lines, files, sources, shapes, offsets) =
            Default::default();
        let (writer, precedence) = (Writer::create(packed)?, Precedence::new(order));
        Ok(Self {
            header,
            notes,
            writer,
            precedence,
            origins,
            actors,
            identities,
            skipped_lines,
            absent_fields: Vec::new(),
            files,
            sources,
            shapes,
            offsets,
        })
    }

    pub(crate) fn begin_file(&mut self, source: &Source) {
        self.files.push(source.clone());
    }

    pub(crate) fn add_header(&mut self, header: Header) -> Result<(), String> {
        match &mut self.header {
            Some(first) => return first.merge(header),
            None => self.header = Some(header),
        }
        Ok(())
    }

    /// Its values must follow: the arguments, then each observation's argument and value.
    pub(crate) fn begin_event(
        &mut self,
        shape: Shape,
        line: u32,
        actor: Option<String>,
        source: Option<String>,
    ) -> Result<()> {
        let shape = self.shapes.number(shape);
        self.offsets.push(self.writer.offset()?);
        self.writer.number(shape);
        let actor = actor.map_or(NONE, |actor| self.actors.number(actor));
        let source = source.map_or(NONE, |source| self.sources.number(source));
        self.origins.push(Origin { file: self.files.len() as u32 - 1, line, actor, source, shape });
        Ok(())
    }

    /// `constants` are those of the header that the model is to have.
    pub fn finish(mut self, constants: &[(String, Value)]) -> Result<Trace> {
        let first = Location::new(&self.files[0].shown, 1, 1);
        if self.origins.is_empty() {
            let filtered = format!(" `line_pattern` and `select` left out all {} of its lines.", self.skipped_lines);
            let cause = if self.skipped_lines > 0 { &*filtered } else { "" };
            return Err(Diagnostic::error(format!("the trace has no events, so it shows nothing.{cause}"))
                .at(first)
                .into());
        }
        let locate = |origin: &Origin| Location::new(&self.files[origin.file as usize].shown, origin.line, 1);
        let order = if self.precedence.is_explicit { Order::Causal } else { self.precedence.order };
        let graph = self.precedence.graph(&self.origins);
        let graph =
            graph.map_err(|(event, cause)| Diagnostic::error(cause).at(locate(&self.origins[event as usize])))?;

        let start = self.writer.offset()?;
        let location = self.header.as_ref().map_or(first, |header| header.location.clone());
        let fault = |field: &'static str| {
            |unfit: crate::packed::Unfit| Diagnostic::error(unfit.in_field(field)).at(location.clone())
        };
        let (raw, init) =
            self.header.map_or((Value::Record(Vec::new()), Vec::new()), |header| (header.raw, header.init));
        let altered = self.writer.altered.clone();
        self.writer.raw(&raw, "").map_err(fault("header"))?;
        self.writer.exact(&Value::Record(constants.to_vec())).map_err(fault("constants"))?;
        self.writer.exact(&Value::Record(init)).map_err(fault("init"))?;
        let identities = self.identities.into_iter().map(|each| Value::Seq(each.into_iter().collect()));
        self.writer.exact(&Value::Seq(identities.collect())).map_err(fault("identities"))?;
        let shapes = self.shapes.into_list();
        self.writer.number(shapes.len() as u32);
        shapes.iter().for_each(|shape| self.writer.shape(shape));
        self.writer.number(graph.order.len() as u32);
        let offsets = graph.order.iter().map(|event| self.offsets[*event as usize]);
        for number in offsets.chain(graph.first_slots).chain(graph.successors).chain([start]) {
            self.writer.number(number);
            self.writer.offset()?;
        }
        self.writer.flush()?;
        Ok(Trace {
            origins: graph.order.iter().map(|event| self.origins[*event as usize]).collect(),
            order,
            is_in_one_order: graph.is_total,
            files: self.files,
            start: location,
            actors: self.actors.into_list(),
            sources: self.sources.into_list(),
            names: shapes.into_iter().map(|shape| shape.names).collect(),
            skipped_lines: self.skipped_lines,
            altered_fields: altered,
            absent_paths: self.absent_fields.into_iter().map(|(_, path)| path).collect(),
            notes: self.notes,
        })
    }
}

/// Events are numbered as the search numbers them.
#[derive(Debug)]
pub struct Trace {
    pub files: Vec<Source>,
    pub origins: Vec<Origin>,
    pub order: Order,
    /// Whether the events allow only one order.
    pub is_in_one_order: bool,
    /// Where the header is, or would be.
    pub start: Location,
    pub skipped_lines: u64,
    /// The fields of raw events that hold a number as a string.
    pub altered_fields: BTreeSet<String>,
    /// The paths in `fields` that would constrain a log, and that none of its events has.
    pub absent_paths: BTreeSet<String>,
    pub notes: BTreeSet<String>,
    actors: Vec<String>,
    sources: Vec<String>,
    names: Vec<Vec<String>>,
}

impl Trace {
    pub fn name(&self) -> String {
        let more =
            if self.files.len() > 1 { format!(" and {} more, merged", self.files.len() - 1) } else { String::new() };
        format!("{}{more}", self.files[0].shown)
    }

    pub fn location(&self, event: usize) -> Location {
        let origin = self.origins[event];
        Location::new(&self.files[origin.file as usize].shown, origin.line, 1)
    }

    pub fn actor(&self, event: usize) -> Option<&str> {
        self.actors.get(self.origins[event].actor as usize).map(String::as_str)
    }

    /// The place in the program that recorded it.
    pub fn source(&self, event: usize) -> Option<&str> {
        self.sources.get(self.origins[event].source as usize).map(String::as_str)
    }

    /// What `expect` may call it, if anything. The plainest is first.
    pub fn names_of(&self, event: usize) -> &[String] {
        &self.names[self.origins[event].shape as usize]
    }

    pub fn first_with_shape(&self, shape: u32) -> Option<usize> {
        let having = (0..self.origins.len()).filter(|event| self.origins[*event].shape == shape);
        having.min_by_key(|event| (self.origins[*event].file, self.origins[*event].line))
    }
}
