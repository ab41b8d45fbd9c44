using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text.Json.Nodes;
using Microsoft.Dafny;
using static Microsoft.Dafny.BinaryExpr;

namespace RulesFormal.DafnyBridge;

/// <summary>Hints that steer the generator toward inputs that are allowed and interesting. No verdict rests on them.</summary>
static class Bounds
{
    /// <summary>Narrows `min` and `max` to the constant bounds that the conditions put on a variable.</summary>
    public static JsonObject Add(JsonObject shape, IVariable variable, IEnumerable<Expression> conditions)
    {
        bool IsVariable(Expression side) => side.Resolved switch
        {
            IdentifierExpr identifier => identifier.Var == variable,
            ConversionExpr conversion => IsVariable(conversion.E),
            _ => false,
        };
        var comparisons = conditions.SelectMany(Conjuncts).OfType<BinaryExpr>();
        foreach (var comparison in comparisons.Where(each => each.Op is Opcode.Lt or Opcode.Le or Opcode.Gt or Opcode.Ge))
        {
            var (low, high) = comparison.Op is Opcode.Lt or Opcode.Le ? (comparison.E0, comparison.E1) : (comparison.E1, comparison.E0);
            var gap = comparison.Op is Opcode.Lt or Opcode.Gt ? 1 : 0;
            if (IsVariable(high) && Fold(low) is { } least)
            {
                Narrow(shape, "min", least + gap);
            }
            if (IsVariable(low) && Fold(high) is { } greatest)
            {
                Narrow(shape, "max", greatest - gap);
            }
        }
        return shape;
    }

    static IEnumerable<Expression> Conjuncts(Expression condition) =>
        condition.Resolved is BinaryExpr { Op: Opcode.And } both ? [.. Conjuncts(both.E0), .. Conjuncts(both.E1)] : [condition.Resolved];

    static void Narrow(JsonObject shape, string side, BigInteger bound)
    {
        var known = shape[side] is { } text ? BigInteger.Parse((string)text!) : bound;
        shape[side] = (side == "min" ? BigInteger.Max(known, bound) : BigInteger.Min(known, bound)).ToString();
    }

    static BigInteger? Fold(Expression expression) => expression.Resolved switch
    {
        LiteralExpr { Value: BigInteger number } => number,
        ConversionExpr conversion => Fold(conversion.E),
        MemberSelectExpr { Member: ConstantField { Rhs: { } value } } => Fold(value),
        BinaryExpr { Op: Opcode.Add } sum => Fold(sum.E0) + Fold(sum.E1),
        BinaryExpr { Op: Opcode.Sub } difference => Fold(difference.E0) - Fold(difference.E1),
        BinaryExpr { Op: Opcode.Mul } product => Fold(product.E0) * Fold(product.E1),
        _ => null,
    };

    /// <summary>The integers and characters that a member mentions, or a member that it uses.</summary>
    public static IEnumerable<string> Literals(MemberDecl member)
    {
        var (found, seen, pending) = (new SortedSet<BigInteger>(), new HashSet<MemberDecl>(), new Stack<MemberDecl>([member]));
        while (pending.TryPop(out var next))
        {
            foreach (var node in seen.Add(next) ? next.Visit() : Enumerable.Empty<INode>())
            {
                switch (node)
                {
                    case LiteralExpr { Value: BigInteger number }:
                        found.Add(number);
                        break;
                    case LiteralExpr { Value: string text }:
                        found.UnionWith(text.EnumerateRunes().Select(rune => new BigInteger(rune.Value)));
                        break;
                    case FunctionCallExpr call:
                        pending.Push(call.Function);
                        break;
                    case MemberSelectExpr { Member: not null } selection:
                        pending.Push(selection.Member);
                        break;
                }
            }
        }
        return found.Select(number => number.ToString());
    }
}
