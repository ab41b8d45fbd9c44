using System.IO;
using System.Runtime.Loader;
using System.Threading.Tasks;

namespace RulesFormal.DafnyBridge;

/// <summary>Runs as <c>bridge DAFNY_DIRECTORY REQUEST</c>. It names none of Dafny's types, which cannot load yet.</summary>
static class Start
{
    static Task<int> Main(string[] arguments)
    {
        AssemblyLoadContext.Default.Resolving += (context, name) =>
        {
            var path = Path.Combine(arguments[0], name.Name + ".dll");
            return File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
        };
        return Bridge.Serve(arguments[0], File.ReadAllText(arguments[1]));
    }
}
