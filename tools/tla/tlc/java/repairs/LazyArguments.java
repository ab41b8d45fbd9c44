package formal.repairs;

import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import tla2sany.semantic.LevelConstants;
import tla2sany.semantic.LevelNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.IStateFunctor;
import tlc2.tool.TLCState;
import tlc2.tool.impl.Tool;
import tlc2.value.impl.LazyValue;
import tlc2.value.impl.UndefValue;
import tlc2.value.impl.Value;

/**
 * TLC 1.7 remembers the value of an argument unless it mentions a variable that is still being chosen. It does not look
 * behind parameters, so with {@code x'} for {@code w} it remembers {@code w + 1} from one successor to the next.
 */
public final class LazyArguments {
    /** While there is one, unprimed variables are being chosen too. */
    private static final AtomicInteger INITIALISATIONS = new AtomicInteger();

    private LazyArguments() {}

    public static void getInitStates(Tool tool, IStateFunctor consumer) {
        INITIALISATIONS.incrementAndGet();
        try {
            // The consumer checks invariants, in a state that is complete. Without memory, a recursion takes quadratic
            // time.
            tool.unrepairedGetInitStates(state -> {
                INITIALISATIONS.decrementAndGet();
                try {
                    return consumer.addElement(state);
                } finally {
                    INITIALISATIONS.incrementAndGet();
                }
            });
        } finally {
            INITIALISATIONS.decrementAndGet();
        }
    }

    /** For UNCHANGED under ENABLED. With an empty next state and not null, TLC takes a remembered value as primed. */
    public static TLCState noState() {
        return null;
    }

    public static void setValue(LazyValue argument, Value value) {
        int fixedLevel = INITIALISATIONS.get() > 0 ? LevelConstants.ConstantLevel : LevelConstants.VariableLevel;
        // This value stands for "never remember".
        argument.unrepairedSetValue(hasChangingParameter(argument, fixedLevel) ? UndefValue.ValUndef : value);
    }

    private static boolean hasChangingParameter(LazyValue argument, int fixedLevel) {
        Set<SymbolNode> parameters = ((LevelNode) argument.expr).levelParams;
        if (parameters.isEmpty()) {
            return false;
        }
        for (SymbolNode parameter : parameters) {
            if (changes(argument.con.lookup(parameter), fixedLevel)) {
                return true;
            }
        }
        return false;
    }

    private static boolean changes(Object bound, int fixedLevel) {
        if (bound instanceof LazyValue) {
            // One that could be remembered, and is not, played no part in the value.
            LazyValue argument = (LazyValue) bound;
            return ((LevelNode) argument.expr).level > fixedLevel
                    || (argument.isUncachable() && hasChangingParameter(argument, fixedLevel));
        }
        return bound instanceof OpDefNode && ((OpDefNode) bound).level > fixedLevel;
    }
}
