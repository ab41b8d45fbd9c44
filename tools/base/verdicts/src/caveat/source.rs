//! The caveats of bindings and premises.

caveats! {
    /// Text looks like a link and makes none: `@link` does not start its comment, or stands where links are not read.
    Doubt "stray_link" StrayLink { cause: String }
        => "An `@link` is no link, because {cause}.",
        fix "Make `@link` the start of a comment of its own in the model, or reword the text.";
    /// Outside every bound step, a bound field gets to code of which it is not known whether it changes the field.
    Doubt "possible_write" PossibleWrite { code: String, link: String, cause: String }
        => "`{code}` may change the field of {link}: {cause}.",
        fix "Bind that statement to an action, give it a copy or a read-only view, or add the code that it calls to `sources`.";
    /// Excluded or omitted code may get to a write of a bound field. Without types, only the names say so.
    Doubt "excluded_write" ExcludedWrite { id: String, link: String }
        => "{id} is outside the model, and by names alone it may write the field of {link}.",
        fix "If that is another field or function of the same name, rename one of the two.";
    /// An object that a bound field holds gets to code that is not in `sources`, which may change that object.
    Bound "elements_handed_out" ElementsHandedOut { link: String }
        => "What other code does to the objects in the field of {link} is not checked.";
    /// A variable is bound to something other than a field or a property, so no write is checked for it.
    Bound "writes_unchecked" WritesUnchecked { link: String }
        => "{link} selects no field, so its writes are not checked.";
    /// Some actions of the next-state relation are tied to no code, and are not in `hidden_actions`.
    Bound "unbound_actions" UnboundActions { next: String, actions: String }
        => "These actions of {next} are neither bound nor hidden: {actions}.";
    /// The model has no next-state relation of the usual name, so actions without code are not noticed.
    Bound "actions_not_listed" ActionsNotListed
        => "The model has no action Next, so unbound actions are not listed; `next` can name another.";
    /// The binding declares that no code stands for some actions.
    Bound "actions_without_code" ActionsWithoutCode { actions: String }
        => "No code stands for: {actions}.";
    /// The binding declares some code to lie outside the model. It is only checked to write no bound field.
    Bound "code_left_out" CodeLeftOut { names: String }
        => "The model leaves out: {names}.";
    /// A selector picks one of several equal statements by its position.
    Bound "match_by_position" MatchByPosition { link: String, count: usize }
        => "{link} picks one of {count} matches by position, so a change of their order goes unnoticed.";
    /// An `instance` link needs its field to exist, and no more.
    Bound "instance_unchecked" InstanceUnchecked { link: String }
        => "{link}: only its field is checked, and not how the code uses that primitive.";
    /// A command was given plain files, and read the PlusCal translation that the module has.
    Bound "translation_trusted" TranslationTrusted { file: String }
        => "The PlusCal translation in {file} was not compared with its algorithm, as a tla_binding does.";
    /// The check rests on a binding that passed only by accepting a doubt.
    Bound "binding_accepts_doubt" BindingAcceptsDoubt { binding: String, doubt: String }
        => "The binding {binding} accepts the doubt `{doubt}`.";
    /// A premise about a gate counts calls in the text. It takes other methods of the storage to neither acquire nor release.
    Bound "gate_trusted" GateTrusted
        => "Calls of the gate and the effect are counted, and what they do is not checked.";
    /// A `guarded-field` premise is about the field itself, once its object is constructed.
    Bound "guard_covers_field_only" GuardCoversFieldOnly
        => "Constructors are exempt from the guard, and so are the objects that a guarded field refers to.";
}
