using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using Antlr4.Runtime;
using Plang.Compiler;

namespace Formal.P;

/// <summary>The declarations to which `p_binding` can attach a link.</summary>
static class Outline
{
    public static JsonObject Of(IEnumerable<Source> sources) => new()
    {
        ["schema_version"] = 1,
        ["files"] = Description.Array(sources, source => new JsonObject
        {
            ["path"] = source.Shown,
            ["declarations"] = new JsonArray([.. source.Tree.topDecl().SelectMany(each => Declared(each, ""))]),
        }),
    };

    static IEnumerable<JsonNode> Declared(ParserRuleContext wrapper, string prefix)
    {
        var node = wrapper.GetChild<ParserRuleContext>(0);
        JsonNode Entry(string kind, PParser.IdenContext name, PParser.FunParamListContext? parameters = null) => new JsonObject
        {
            ["name"] = prefix + name.GetText(),
            ["kind"] = kind,
            ["arity"] = parameters?.funParam().Length ?? 0,
            ["line"] = node.Start.Line,
            ["column"] = node.Start.Column + 1,
            ["last_line"] = node.Stop.Line,
            ["last_column"] = node.Stop.Column + 1,
        };
        IEnumerable<JsonNode> Machine(string kind, PParser.IdenContext name, PParser.MachineBodyContext body) =>
            body.machineEntry().SelectMany(member => Declared(member, name.GetText() + ".")).Prepend(Entry(kind, name));

        return node switch
        {
            PParser.ImplMachineDeclContext machine => Machine("machine", machine.name, machine.machineBody()),
            PParser.SpecMachineDeclContext spec => Machine("spec", spec.name, spec.machineBody()),
            PParser.StateDeclContext state => [Entry("state", state.name)],
            PParser.VarDeclContext fields => fields.idenList().iden().Select(name => Entry("field", name)),
            PParser.PFunDeclContext function => [Entry("function", function.name, function.funParamList())],
            PParser.ForeignFunDeclContext function => [Entry("function", function.name, function.funParamList())],
            PParser.EventDeclContext declared => [Entry("event", declared.name)],
            PParser.SafetyTestDeclContext test => [Entry("test", test.testName)],
            PParser.TypeDefDeclContext or PParser.EnumTypeDefDeclContext or PParser.InterfaceDeclContext =>
                [Entry("type", node.GetRuleContext<PParser.IdenContext>(0))],
            _ => [],
        };
    }
}
