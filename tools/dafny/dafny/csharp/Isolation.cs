using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

/// <summary>
/// An included file was verified with only its own includes. Files that share a module can change one another's meaning,
/// and then that verification says nothing about this program. This refuses such a program.
/// </summary>
static class Isolation
{
    public static void Report(Program program, Uri root)
    {
        var includes = program.Compilation.Includes.ToLookup(each => each.IncluderFilename, each => each.IncludedFilename);
        if (includes.Count == 0)
        {
            return;
        }
        var all = Owned.All(program).ToList();
        var owners = all.ToDictionary(owned => (object)owned.Declaration);
        foreach (var file in all.Where(owned => owned.File != root).GroupBy(owned => owned.File))
        {
            var visible = Closure(file.Key, includes);
            foreach (var owned in file)
            {
                ReportCapturedNames(owned, visible);
                if (owned.Declaration is ICallable callable && owned.Module.CallGraph.FindVertex(callable) is not null)
                {
                    var cycle = owned.Module.CallGraph.GetSCC(callable).Select(each => owners.GetValueOrDefault(each));
                    if (cycle.FirstOrDefault(other => other is not null && !visible.Contains(other.File)) is { } other)
                    {
                        Refuse(owned.Declaration.NameNode.StartToken, $"{owned.Name} is now recursive through {other.Name}", other.File);
                    }
                }
            }
        }
    }

    static void ReportCapturedNames(Owned owned, HashSet<Uri> visible)
    {
        foreach (var reference in owned.Nodes().OfType<IHasReferences>().SelectMany(node => node.GetReferences()))
        {
            if (reference.Referred?.Origin.Uri is { IsFile: true } target && !visible.Contains(target))
            {
                Refuse(reference.Referer.StartToken, $"`{reference.Referer.StartToken.val}` now means another declaration", target);
                return;
            }
        }
    }

    static void Refuse(Token token, string change, Uri culprit) => Records.EmitRefusal(token,
        $"{change}, in {Records.PathOf(culprit)}. This file was verified without that one, so its proofs no longer apply. " +
        "Put the two in separate modules, or have this file include the other.");

    static HashSet<Uri> Closure(Uri file, ILookup<Uri, Uri> includes)
    {
        var (found, pending) = (new HashSet<Uri>(), new Stack<Uri>([file]));
        while (pending.TryPop(out var next))
        {
            if (found.Add(next))
            {
                includes[next].ToList().ForEach(pending.Push);
            }
        }
        return found;
    }
}
