//! The operators of the language and of TLC's standard modules.

use super::dependencies::AT;
use super::{Argument, Binding, Frame, Mode, Resolver};
use crate::model::Term;
use crate::steps;
use crate::tree::{Loop, Node, NodeId, Shape, Tree};
use crate::values::Failure;
use crate::values::operators::Operator::{self, *};

fn plain(name: &str) -> Option<Operator> {
    Some(match name {
        "\\lnot" => Not,
        "=" => Equal,
        "\\in" => Member,
        "\\subseteq" => Subset,
        "\\union" => Union,
        "SUBSET" => Powerset,
        "UNION" => Flatten,
        "$SetOfFcns" => Functions,
        "Nat" => Naturals,
        "Int" => Integers,
        "STRING" => Strings,
        "Plus" => Add,
        "Minus" => Subtract,
        "Times" => Multiply,
        "Divide" => Divide,
        "Mod" => Remainder,
        "Expt" => Power,
        "LT" => Less,
        "LE" => AtMost,
        "DotDot" => Range,
        "Seq" => Sequences,
        "Len" => Length,
        "Head" => Head,
        "Tail" => Tail,
        "Append" => Append,
        "Concat" => Concatenate,
        "SubSeq" => Subsequence,
        "Cardinality" => Cardinality,
        "MakeFcn" => Single,
        "CombineFcn" => Merge,
        "Permutations" => Permutations,
        _ => return None,
    })
}

/// Whether TLC leaves a function's values unevaluated, and so meets none of their errors.
fn is_lazy(tree: &Tree<'_>, domain: NodeId, body: NodeId) -> bool {
    match (tree.node(domain), tree.node(body)) {
        (_, Node::Call(function, _)) if !tree.functions[*function as usize].is_operator => true,
        (Node::Build(Shape::Product(_), sets), _) => !sets.iter().all(|set| tree.is_listed(*set)),
        _ => !tree.is_listed(domain),
    }
}

impl Resolver<'_, '_> {
    pub(super) fn standard(&mut self, name: &str, arguments: &[Argument], mode: Mode) -> NodeId {
        match (name, arguments) {
            ("'", [operand]) => self.primed(*operand, mode),
            ("UNCHANGED", [operand]) => self.unchanged(*operand, mode),
            ("$SquareAct", [action, subscript]) => {
                let parts = [self.argument(*action, mode), self.unchanged(*subscript, mode)];
                self.tree.or(&parts)
            }
            ("$AngleAct", [action, subscript]) => {
                let (action, unchanged) = (self.argument(*action, mode), self.unchanged(*subscript, mode));
                let changed = self.tree.not(unchanged);
                self.tree.and(&[action, changed])
            }
            ("ENABLED", [Argument::Written(action, scope)]) => {
                let (frame, inner) = (self.enabled.len(), self.bind(*scope, AT, Binding::Enabled));
                self.enabled.push(Default::default());
                let action = self.term(*action, inner, Mode { next: Some(Frame::Enabled(frame)), ..mode });
                let mut slots = Vec::from_iter(self.enabled[frame].values().copied());
                slots.sort_unstable();
                steps::any(&mut self.tree, action, slots.into())
            }
            // Its message matters only to TLC, which reports the failure.
            ("Assert", [condition, _]) => {
                let (condition, holds) = (self.argument(*condition, mode), self.tree.boolean(true));
                let (condition, fails) = (self.tree.not(condition), self.tree.fail(Failure::Error("an assertion")));
                self.tree.choice(condition, fails, holds)
            }
            ("SelectSeq", [sequence, test]) => self.selected(*sequence, *test, mode),
            ("$Case", arms) => {
                let unmatched = self.tree.fail(Failure::Error("a CASE with no true condition"));
                arms.iter().rev().fold(unmatched, |otherwise, arm| {
                    let [condition, value] = self.pair(*arm).map(|part| self.argument(part, mode));
                    self.tree.choice(condition, value, otherwise)
                })
            }
            ("$RcdConstructor" | "$SetOfRcds", fields) => self.record(name == "$SetOfRcds", fields, mode),
            ("$Except", [function, clauses @ ..]) => {
                let function = self.argument(*function, mode);
                clauses.iter().fold(function, |function, clause| {
                    let [path, value] = self.pair(*clause);
                    let keys = Vec::from_iter(self.operands(path).into_iter().map(|key| self.argument(key, mode)));
                    self.excepted(function, &keys, value, mode)
                })
            }
            _ => {
                let parts = Vec::from_iter(arguments.iter().map(|argument| self.argument(*argument, mode)));
                self.strict(name, &parts)
            }
        }
    }

    fn strict(&mut self, name: &str, parts: &[NodeId]) -> NodeId {
        let tree = &mut self.tree;
        if let Some(operator) = plain(name) {
            return tree.operate(operator, parts);
        }
        match (name, parts) {
            ("$ConjList" | "\\land", _) => tree.and(parts),
            ("$DisjList" | "\\lor", _) => tree.or(parts),
            ("$Nop" | "TLCEval" | "tlcEval", &[operand]) => operand,
            ("$IfThenElse", &[condition, then, otherwise]) => tree.choice(condition, then, otherwise),
            ("=>", &[premise, conclusion]) => {
                let (conclusion, vacuous) = (tree.and(&[conclusion]), tree.boolean(true));
                tree.choice(premise, conclusion, vacuous)
            }
            ("\\equiv", &[left, right]) => {
                let sides = [tree.not(left), tree.not(right)];
                tree.operate(Equal, &sides)
            }
            ("/=" | "\\notin", _) => {
                let opposite = tree.operate(if name == "/=" { Equal } else { Member }, parts);
                tree.not(opposite)
            }
            ("GT", &[left, right]) => tree.operate(Less, &[right, left]),
            ("GEQ", &[left, right]) => tree.operate(AtMost, &[right, left]),
            ("Neg", &[operand]) => {
                let zero = tree.small(0);
                tree.operate(Subtract, &[zero, operand])
            }
            ("\\intersect" | "\\", &[set, other]) if tree.facts(other).is_symbolic => {
                let kept = tree.over(Loop::Filter, set, |tree, item| {
                    let is_member = tree.operate(Member, &[item, other]);
                    if name == "\\" { tree.not(is_member) } else { is_member }
                });
                tree.after_operands_of(other, kept)
            }
            ("\\intersect", &[set, other]) if tree.facts(set).is_symbolic => self.strict(name, &[other, set]),
            ("\\intersect", _) => tree.operate(Intersection, parts),
            ("\\", _) => tree.operate(Difference, parts),
            ("IsFiniteSet", _) => {
                let parts = [tree.small(0), tree.operate(Cardinality, parts)];
                tree.operate(AtMost, &parts)
            }
            ("$SetEnumerate", _) => tree.build(Shape::Set, parts),
            ("$Tuple" | "$CartesianProd", _) => {
                let indices = tree.values.indices(parts.len());
                tree.build(if name == "$Tuple" { Shape::Function(indices) } else { Shape::Product(indices) }, parts)
            }
            ("DOMAIN", &[function]) => match *tree.node(function) {
                Node::Loop(Loop::Function, _, [domain, body]) if is_lazy(tree, domain, body) => domain,
                _ => tree.operate(Domain, parts),
            },
            ("$FcnApply" | "$RcdSelect", &[function, key]) => self.applied(function, key),
            _ => self.unsupported(""),
        }
    }

    fn operands(&self, list: Argument) -> Vec<Argument> {
        match list {
            Argument::Written(term, scope) if let Term::Apply(_, parts) = &self.model.terms[term as usize] => {
                parts.iter().map(|part| Argument::Written(*part, scope)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn pair(&mut self, pair: Argument) -> [Argument; 2] {
        self.operands(pair).try_into().unwrap_or_else(|_| [Argument::Resolved(self.unsupported("")); 2])
    }

    fn primed(&mut self, operand: Argument, mode: Mode) -> NodeId {
        match mode.next {
            Some(now) => self.argument(operand, Mode { now, next: None }),
            None => self.tree.fail(Failure::Error("a prime where there is no next state")),
        }
    }

    fn unchanged(&mut self, operand: Argument, mode: Mode) -> NodeId {
        let mut pending = vec![(self.primed(operand, mode), self.argument(operand, mode))];
        let mut conjuncts = Vec::new();
        while let Some((next, now)) = pending.pop() {
            match (self.tree.node(next), self.tree.node(now)) {
                (Node::Build(shape @ Shape::Function(_), next), Node::Build(same, now)) if shape == same => {
                    pending.extend(next.iter().copied().zip(now.iter().copied()).rev());
                }
                _ => conjuncts.push(self.tree.operate(Equal, &[next, now])),
            }
        }
        self.tree.and(&conjuncts)
    }

    fn record(&mut self, is_set: bool, fields: &[Argument], mode: Mode) -> NodeId {
        let fields = Vec::from_iter(fields.iter().map(|field| self.pair(*field).map(|it| self.argument(it, mode))));
        let named = fields.iter().map(|[name, value]| Some((self.tree.value_of(*name)?, *value)));
        let Some(mut fields) = named.collect::<Option<Vec<_>>>() else { return self.unsupported("") };
        fields.sort_by_key(|(name, _)| name.token());
        let (mut names, parts): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        let domain = self.tree.values.set(&mut names);
        self.tree.build(if is_set { Shape::Product(domain) } else { Shape::Function(domain) }, &parts)
    }

    fn selected(&mut self, sequence: Argument, test: Argument, mode: Mode) -> NodeId {
        let (slot, position) = (self.tree.new_slot(), self.tree.new_slot());
        let [read, index] = [slot, position].map(|slot| self.tree.add(Node::Read(slot)));
        let item = self.tree.operate(Apply, &[read, index]);
        let parts = [self.tree.operate(Domain, &[read]), self.apply_argument(test, &[Argument::Resolved(item)], mode)];
        let indices = self.tree.add(Node::Loop(Loop::Filter, position, parts));
        let parts = [self.argument(sequence, mode), self.tree.operate(Pick, &[read, indices])];
        self.tree.add(Node::Bind(slot, parts))
    }

    /// `old` with `value` at the end of `keys`. Where a key is missing, `value` is not evaluated.
    fn excepted(&mut self, old: NodeId, keys: &[NodeId], value: Argument, mode: Mode) -> NodeId {
        let Some((key, deeper)) = keys.split_first() else {
            let Argument::Written(term, scope) = value else { return self.argument(value, mode) };
            let inner = self.bind(scope, AT, Binding::Value(old));
            return self.term(term, inner, mode);
        };
        let mut bound = Vec::new();
        let [function, key] = [old, *key].map(|part| self.held(part, &mut bound));
        let within = self.tree.operate(Apply, &[function, key]);
        let item = self.excepted(within, deeper, value, mode);
        let mut node = self.tree.operate(Update, &[function, key, item]);
        if !self.tree.is_leaf(item) {
            let has_key = self.tree.operate(HasKey, &[function, key]);
            node = self.tree.choice(has_key, node, function);
        }
        self.holding(bound, node)
    }
}
