using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

/// <summary>A resolved declaration, and the file whose verification covers it.</summary>
sealed record Owned(Declaration Declaration, ModuleDefinition Module, Uri File)
{
    public string Name => Declaration switch
    {
        MemberDecl member => member.FullDafnyName,
        TopLevelDecl type => type.FullDafnyName,
        _ => Declaration.Name,
    };

    /// <summary>All that it is made of, but for a type's members. A newtype does not list its parts among its children.</summary>
    public IEnumerable<INode> Nodes()
    {
        Node?[] roots = Declaration is NewtypeDecl type ? [type, type.BaseType, type.Constraint, type.Witness] : [Declaration];
        return roots.OfType<Node>().SelectMany(root => root.Visit(node => Declaration is MemberDecl || node is not MemberDecl));
    }

    /// <summary>What a module inherits by refinement belongs to that module's file, wherever it was written.</summary>
    public static IEnumerable<Owned> All(Program program) =>
        from module in program.RawModules()
        where !module.IsFacade
        from type in module.TopLevelDecls
        where type is not ModuleDecl
        from declaration in ((type as TopLevelDeclWithMembers)?.Members ?? []).Prepend<Declaration>(type)
        where declaration is not DefaultClassDecl
        let file = module.IsDefaultModule ? declaration.Origin.Uri : module.Origin.Uri
        where file is { IsFile: true }
        select new Owned(declaration, module, file);
}
