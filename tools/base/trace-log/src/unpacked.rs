//! A recording while it is read.

use crate::encoder::{Encoder, Mode};
use crate::header::{Header, Spot};
use crate::meanings::{Meanings, Seen};
use crate::numbering::Numbering;
use crate::order::{NONE, Order, Origin, Precedence};
use crate::packed::{Shape, Writer};
use crate::source::Source;
use crate::time::Clock;
use crate::trace::{Log, Trace};
use crate::unread::Unread;
use anyhow::{Result, bail};
use diagnostics::Diagnostic;
use model_values::value::Value;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

/// The events of one key, or all.
#[derive(Default)]
pub(crate) struct Part {
    pub precedence: Precedence,
    pub origins: Vec<Origin>,
    offsets: Vec<u32>,
    seen: Seen,
}

pub struct Unpacked<'a> {
    pub header: Option<Header>,
    pub(crate) log: Log,
    pub(crate) order: Order,
    pub(crate) clock: Clock,
    pub(crate) actors: Numbering<String>,
    pub(crate) identities: Vec<BTreeSet<Value>>,
    meanings: &'a Meanings,
    writer: Writer,
    parts: Vec<Part>,
    current: usize,
    keys: Numbering<String>,
    sources: Numbering<String>,
    shapes: Numbering<Shape>,
}

impl<'a> Unpacked<'a> {
    pub(crate) fn new(packed: &Path, files: &[Source], order: Order, meanings: &'a Meanings) -> Result<Self> {
        let (header, clock, actors, identities, current, keys, sources, shapes) = Default::default();
        let log = Log { files: files.to_vec(), order, ..Log::default() };
        let (writer, parts) = (Writer::create(packed)?, vec![Part::default()]);
        Ok(Self {
            header,
            log,
            order,
            clock,
            actors,
            identities,
            meanings,
            writer,
            parts,
            current,
            keys,
            sources,
            shapes,
        })
    }

    pub(crate) fn add_header(&mut self, header: Header) -> Result<(), String> {
        match &mut self.header {
            Some(first) => return first.merge(header),
            None => self.header = Some(header),
        }
        Ok(())
    }

    /// For the events that follow.
    pub(crate) fn choose_key(&mut self, key: String) {
        self.current = self.keys.number(key) as usize;
        self.parts.resize_with(self.parts.len().max(self.current + 1), Part::default);
    }

    pub(crate) fn part(&mut self) -> &mut Part {
        &mut self.parts[self.current]
    }

    pub(crate) fn encoder(&mut self) -> Encoder<'_> {
        let (seen, altered) = (&mut self.parts[self.current].seen, &mut self.log.altered_fields);
        Encoder { writer: &mut self.writer, meanings: self.meanings, seen, altered }
    }

    pub(crate) fn unread(&mut self, shape: u32) -> &mut Unread {
        self.log.unread.resize_with(self.log.unread.len().max(shape as usize + 1), Unread::default);
        &mut self.log.unread[shape as usize]
    }

    /// Its values must follow: the arguments, then each observation's argument and value. Returns the shape's number.
    pub(crate) fn begin_event(
        &mut self,
        shape: Shape,
        spot: Spot,
        actor: Option<String>,
        source: Option<String>,
    ) -> Result<u32, String> {
        let (shape, offset) = (self.shapes.number(shape), self.writer.offset().map_err(|error| format!("{error:#}"))?);
        self.writer.number(shape);
        let actor = actor.map_or(NONE, |actor| self.actors.number(actor));
        let source = source.map_or(NONE, |source| self.sources.number(source));
        self.part().offsets.push(offset);
        self.part().origins.push(Origin { spot, actor, source, shape });
        Ok(shape)
    }

    /// `constants` are those of the header that the model is to have.
    pub fn finish(mut self, constants: &[(String, Value)]) -> Result<Vec<Trace>> {
        if self.parts[0].origins.is_empty() {
            let skipped = self.log.skipped_lines;
            let filtered =
                format!(" `line_pattern`, `select` and `ignored_events` left out all {skipped} of its lines.");
            let cause = if skipped > 0 { &*filtered } else { "" };
            bail!(
                Diagnostic::error(format!("the trace has no events, so it shows nothing.{cause}")).at(self.log.start())
            );
        }
        let header = self.header.take();
        self.log.header = header.as_ref().map(|header| header.location.clone());
        let (raw, init) = header.map_or((Value::Record(Vec::new()), Vec::new()), |header| (header.raw, header.init));
        let init = Value::Record(init);
        if self.parts[0].precedence.is_explicit {
            self.log.order = Order::Causal;
        }
        let (mut starts, mut packed) = (Vec::new(), Vec::new());
        for part in 0..self.parts.len() {
            self.current = part;
            let (start, rest) = self.pack_part(&init)?;
            starts.push(start);
            packed.push(rest);
        }

        let (start, location) = (self.writer.offset()?, self.log.start());
        let identities = self.identities.iter().map(|each| Value::Seq(each.iter().cloned().collect())).collect();
        let shared = [
            ("header", raw, Mode::Raw),
            ("constants", Value::Record(constants.to_vec()), Mode::Whole),
            ("identities", Value::Seq(identities), Mode::Whole),
        ];
        let (meanings, seen, altered) = &mut Default::default();
        for (name, value, mode) in shared {
            let written = Encoder { writer: &mut self.writer, meanings, seen, altered }.write(name, &value, mode);
            written.map_err(|cause| Diagnostic::error(cause).at(location.clone()))?;
        }
        let shapes = self.shapes.into_list();
        self.writer.number(shapes.len() as u32);
        shapes.iter().for_each(|shape| self.writer.shape(shape));
        self.writer.numbers([starts.len() as u32].into_iter().chain(starts).chain([start]))?;
        self.writer.flush()?;

        let (actors, sources) = (self.actors.into_list(), self.sources.into_list());
        let log =
            Rc::new(Log { actors, sources, names: shapes.into_iter().map(|shape| shape.names).collect(), ..self.log });
        let mut keys = self.keys.into_list().into_iter();
        Ok(packed.into_iter().map(|trace| Trace { log: Rc::clone(&log), key: keys.next(), ..trace }).collect())
    }

    /// Returns where its tables start. The trace still lacks its log and its key.
    fn pack_part(&mut self, init: &Value) -> Result<(u32, Trace)> {
        let init_offset = self.writer.offset()?;
        let written = self.encoder().write("init", init, Mode::Whole);
        written.map_err(|cause| Diagnostic::error(cause).at(self.log.start()))?;
        let Part { precedence, origins, offsets, mut seen } = std::mem::take(self.part());
        let fault = |(event, cause)| Diagnostic::error(cause).at(self.log.location(origins[event as usize].spot));
        let graph =
            precedence.graph(self.order, &origins).map_err(|(event, cause): (u32, String)| fault((event, cause)))?;

        let (start, ranks, ids) = (self.writer.offset()?, seen.ranks(), seen.into_ids());
        let id_counts = (0..self.meanings.ids.len()).map(|set| ids.get(&set).map_or(0, Vec::len) as u32);
        self.writer.numbers([init_offset, u32::from(graph.is_total)].into_iter().chain(id_counts))?;
        self.writer.numbers([ranks.len() as u32].into_iter().chain(ranks.into_iter().map(i32::cast_unsigned)))?;
        let offsets = graph.order.iter().map(|event| offsets[*event as usize]);
        self.writer.number(graph.order.len() as u32);
        self.writer.numbers(offsets.chain(graph.first_slots).chain(graph.successors))?;
        let origins = graph.order.iter().map(|event| origins[*event as usize]).collect();
        Ok((start, Trace { log: Rc::default(), key: None, origins, is_in_one_order: graph.is_total, ids }))
    }
}
