//! The built-in operators that make and open sets, lists, tuples, records, maps and variants.

use super::{Context, Translator};
use crate::code::Code;
use crate::helpers::Checker;
use crate::names::is_identifier;
use anyhow::Result;
use model_values::quint::Type;
use quint::tree::{Call, Form, Node};

fn numbered(stem: &str, count: usize) -> String {
    (0..count).map(|index| format!("{stem}{}", 100 + index)).collect::<Vec<_>>().join(", ")
}

impl<'a> Translator<'a> {
    pub(super) fn values(&mut self, nodes: &[Node], context: &Context<'a>) -> Result<Vec<Code<'a>>> {
        nodes.iter().map(|node| self.value(*node, context)).collect()
    }

    /// The name of a field or of a variant.
    pub(super) fn label(&self, node: Node) -> Result<&'a str> {
        match &self.program.expressions[node].form {
            Form::Str(text) => Ok(text),
            _ => Err(self.error_at(node, "this must be a string literal.")),
        }
    }

    /// Calls a definition of the translation's own.
    pub(super) fn helper(
        &mut self,
        name: &str,
        parameters: &str,
        of_type: &str,
        body: &str,
        arguments: &[Code<'a>],
    ) -> Code<'a> {
        let (name, is_typed) = (format!("q_{name}"), self.checker == Checker::Apalache);
        let annotation = if is_typed { format!("\\* @type: {of_type};\n") } else { String::new() };
        let head = if parameters.is_empty() { name.clone() } else { format!("{name}({parameters})") };
        self.output.helpers.insert(name.clone(), format!("{annotation}{head} == {body}"));
        Code::call(&name, arguments)
    }

    pub(super) fn tuple(&mut self, items: &[Code<'a>]) -> Code<'a> {
        let (names, types) = (numbered("x", items.len()), numbered("a", items.len()));
        match self.checker {
            Checker::Tlc => Code::filled("<<$0>>", &[Code::joined(items, ", ")]),
            Checker::Apalache if items.is_empty() => Code::plain("UNIT"),
            Checker::Apalache => {
                let of_type = format!("({types}) => <<{types}>>");
                self.helper(&format!("tuple{}", items.len()), &names, &of_type, &format!("<<{names}>>"), items)
            }
        }
    }

    fn list(&mut self, items: &[Code<'a>]) -> Code<'a> {
        if self.checker == Checker::Tlc || items.is_empty() {
            return Code::filled("<<$0>>", &[Code::joined(items, ", ")]);
        }
        let (names, types) = (numbered("x", items.len()), vec!["a"; items.len()].join(", "));
        self.helper(
            &format!("list{}", items.len()),
            &names,
            &format!("({types}) => Seq(a)"),
            &format!("<<{names}>>"),
            items,
        )
    }

    fn item(&mut self, tuple: Node, position: Node, context: &Context<'a>) -> Result<Code<'a>> {
        let parts = self.values(&[tuple, position], context)?;
        Ok(match self.type_of(tuple) {
            Type::Tuple(row) if self.checker == Checker::Apalache && row.rest.is_none() => {
                let (count, at) = (row.fields.len(), parts[1].text.parse::<usize>()?);
                let of_type = format!("<<{}>> => a{}", numbered("a", count), 99 + at);
                self.helper(&format!("item{at}of{count}"), "t", &of_type, &format!("t[{at}]"), &parts[..1])
            }
            _ => Code::filled("$0[$1]", &parts),
        })
    }

    fn field(&mut self, record: Node, field: Node, context: &Context<'a>) -> Result<Code<'a>> {
        let (name, value) = (self.label(field)?, self.value(record, context)?);
        Ok(match self.type_of(record) {
            // Apalache infers nothing from a field's use, and a local definition has no annotation.
            Type::Record(row) if self.checker == Checker::Apalache && row.rest.is_some() => {
                let of_type = format!("({{ {name}: a, b }}) => a");
                self.helper(&format!("field_{name}"), "r", &of_type, &format!("r.{name}"), &[value])
            }
            _ => Code::filled("$0.$1", &[value, Code::plain(name)]),
        })
    }

    fn record(&mut self, arguments: &[Node], context: &Context<'a>) -> Result<Code<'a>> {
        let mut fields = Vec::new();
        for pair in arguments.chunks_exact(2) {
            fields.push((self.label(pair[0])?, self.value(pair[1], context)?));
        }
        let is_plain = fields.iter().all(|(name, _)| is_identifier(name));
        let field = |(name, value): (&str, Code<'a>)| match is_plain {
            true => Code::filled("$0 |-> $1", &[Code::plain(name), value]),
            false => Code::filled("$0 :> $1", &[Code::string(name), value]).loose(),
        };
        let fields: Vec<_> = fields.into_iter().map(field).collect();
        Ok(if is_plain {
            Code::filled("[$0]", &[Code::joined(&fields, ", ")])
        } else {
            Code::joined(&fields, " @@ ").loose()
        })
    }

    /// A later pair replaces an earlier one with its key.
    fn map(&mut self, node: Node, pairs: &[Node], context: &Context<'a>) -> Result<Code<'a>> {
        let mut map = Code::plain(if self.checker == Checker::Tlc { "<<>>" } else { "SetAsFun({})" });
        for pair in pairs {
            let (key, value) = match &self.program.expressions[*pair].form {
                Form::Call(Call { name, meaning: None, arguments }) if name == "Tup" => {
                    (self.value(arguments[0], context)?, self.value(arguments[1], context)?)
                }
                _ => {
                    let pair = [self.value(*pair, context)?];
                    (Code::filled("$0[1]", &pair), Code::filled("$0[2]", &pair))
                }
            };
            map = self.applied(node, "put", &[map, key, value])?;
        }
        Ok(map)
    }

    pub(super) fn data(&mut self, node: Node, call: &'a Call, context: &Context<'a>) -> Result<Option<Code<'a>>> {
        let arguments = call.arguments.as_slice();
        Ok(Some(match (call.name.as_str(), arguments) {
            ("Set", _) => Code::filled("{$0}", &[Code::joined(&self.values(arguments, context)?, ", ")]),
            ("List" | "Tup", _) => {
                let items = self.values(arguments, context)?;
                if call.name == "Tup" { self.tuple(&items) } else { self.list(&items) }
            }
            ("Rec", [_, ..]) => self.record(arguments, context)?,
            ("Map", _) => self.map(node, arguments, context)?,
            ("tuples", [_, _, ..]) => Code::joined(&self.values(arguments, context)?, r" \X ").loose(),
            ("tuples", _) if self.checker == Checker::Tlc => {
                Code::filled("[{1} -> $0]", &self.values(arguments, context)?)
            }
            ("item", &[tuple, position]) => self.item(tuple, position, context)?,
            ("field", &[record, field]) if is_identifier(self.label(field)?) => self.field(record, field, context)?,
            ("field", _) => Code::filled("$0[$1]", &self.values(arguments, context)?),
            ("with", &[record, field, value])
                if self.checker == Checker::Apalache && is_identifier(self.label(field)?) =>
            {
                let (field, parts) = (self.label(field)?, self.values(&[record, value], context)?);
                let of_type = format!("({{ {field}: a, b }}, a) => {{ {field}: a, b }}");
                self.helper(&format!("with_{field}"), "r, v", &of_type, &format!("[r EXCEPT !.{field} = v]"), &parts)
            }
            ("with", _) => Code::filled("[$0 EXCEPT ![$1] = $2]", &self.values(arguments, context)?),
            // This is how ITF writes a variant, so logs and drivers need no conversion.
            ("variant", _) if self.checker == Checker::Tlc => {
                Code::filled("[tag |-> $0, value |-> $1]", &self.values(arguments, context)?)
            }
            ("variant", _) => Code::call("Variant", &self.values(arguments, context)?),
            _ => return Ok(None),
        }))
    }
}
