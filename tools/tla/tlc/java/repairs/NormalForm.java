package tlc2.tool.liveness;

import tlc2.output.EC;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.util.Context;
import util.Assert;

/**
 * TLC's tableau ignores a negated temporal formula, and in 1.7 a constant too, so it finds violations that are none.
 * This gives it an equal formula that has neither. It is in TLC's package since the formula's classes are not public.
 */
final class NormalForm {
    private NormalForm() {}

    static LiveExprNode parseLiveness(ITool tool) {
        LiveExprNode written = Liveness.unrepairedParseLiveness(tool);
        if (written == null) {
            return null;
        }
        LiveExprNode formula = written.pushNeg(false).simplify();
        if (cases(formula) > Integer.MAX_VALUE) {
            // TLC 1.7's count would overflow, and it would check none of them.
            Assert.fail(EC.TLC_LIVE_CANNOT_HANDLE_FORMULA,
                    "of the properties and the fairness: it has too many cases. Each SF doubles them.");
        }
        // TLC sees for itself that the whole is constant.
        return formula instanceof LNBool ? formula : withoutConstants(formula);
    }

    /** The size of its disjunctive normal form, in which TLC joins the disjuncts of the form {@code []<>A}. */
    private static double cases(LiveExprNode formula) {
        double cases = 1;
        if (formula instanceof LNConj) {
            for (int index = 0; index < ((LNConj) formula).getCount(); index++) {
                cases *= cases(((LNConj) formula).getBody(index));
            }
        } else if (formula instanceof LNDisj) {
            double others = 0;
            cases = 0;
            for (int index = 0; index < ((LNDisj) formula).getCount(); index++) {
                LiveExprNode part = ((LNDisj) formula).getBody(index);
                if (part.getAEBody() == null) {
                    others += cases(part);
                } else {
                    cases = 1;
                }
            }
            cases += others;
        }
        return cases;
    }

    private static LiveExprNode withoutConstants(LiveExprNode formula) {
        if (formula instanceof LNBool) {
            return new Constant(((LNBool) formula).b);
        } else if (formula instanceof LNAll) {
            return new LNAll(withoutConstants(((LNAll) formula).getBody()));
        } else if (formula instanceof LNEven) {
            return new LNEven(withoutConstants(((LNEven) formula).getBody()));
        } else if (formula instanceof LNConj) {
            LNConj all = new LNConj(0);
            for (int index = 0; index < ((LNConj) formula).getCount(); index++) {
                all.addConj(withoutConstants(((LNConj) formula).getBody(index)));
            }
            return all;
        } else if (formula instanceof LNDisj) {
            LNDisj any = new LNDisj(0);
            for (int index = 0; index < ((LNDisj) formula).getCount(); index++) {
                any.addDisj(withoutConstants(((LNDisj) formula).getBody(index)));
            }
            return any;
        }
        return formula;
    }

    /** A state predicate that has the same value in every state. */
    private static final class Constant extends LNState {
        private final boolean value;

        Constant(boolean value) {
            super(Context.Empty);
            this.value = value;
        }

        @Override
        public boolean eval(ITool tool, TLCState state, TLCState next) {
            return value;
        }

        @Override
        public void toString(StringBuffer text, String padding) {
            text.append(value ? "TRUE" : "FALSE");
        }
    }
}
