using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis.CSharp;

// The baseline of bindings.py for C#. Its arguments are the defines, joined by commas, and then the files.
var options = new CSharpParseOptions(preprocessorSymbols: args[0].Split(',', System.StringSplitOptions.RemoveEmptyEntries));
foreach (string path in args.Skip(1))
{
    CSharpSyntaxTree.ParseText(File.ReadAllText(path), options).GetRoot();
}
