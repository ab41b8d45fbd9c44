package formal.tlc;

import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tlc2.tool.TLCState;

/** Puts the end of a search that found no fit into an event for the Rust side. */
final class Finding {
    private static final int MAX_STUCK_EVENTS = 5;

    private final Steps steps;
    private final TraceFile trace;
    private final TraceSearch search;

    Finding(Steps steps, TraceFile trace, TraceSearch search) {
        this.steps = steps;
        this.trace = trace;
        this.search = search;
    }

    /** With {@code showsHistory}, also the steps that led to where it stopped. */
    void addTo(Event report, TraceSearch.Outcome outcome, boolean showsHistory) {
        report.with("consumed", search.furthest.count).with("error", Incident.describe(search.error));
        List<Map<String, Object>> stuck = new ArrayList<>();
        Visit shown;
        if (outcome == TraceSearch.Outcome.EXHAUSTED && search.error != null) {
            shown = search.error.at;
            if (search.error.event != Visit.NO_EVENT) {
                addStuck(search.error.event, List.of(shown), stuck);
            }
        } else {
            shown = addAllStuck(stuck);
            report.with("prefix", prefix()).with("candidates", search.furthest.visitCount);
        }
        report.with("stuck", stuck).with("history", showsHistory ? history(shown) : List.of());
    }

    /** Returns the state in which the first of them comes closest to fitting. */
    private Visit addAllStuck(List<Map<String, Object>> stuck) {
        Frontier frontier = search.frontier;
        frontier.rewindTo(0);
        for (int index = 0; index < search.furthest.count; index++) {
            frontier.consume(search.furthest.order[index]);
        }
        List<Visit> visits = search.furthest.visits;
        for (int event : frontier.ready) {
            if (stuck.size() < MAX_STUCK_EVENTS && !trace.shapeOf(event).isOptional) {
                visits = List.of(addStuck(event, visits, stuck));
            }
        }
        return visits.get(0);
    }

    private Visit addStuck(int number, List<Visit> visits, List<Map<String, Object>> stuck) {
        Occurrence event = trace.event(number);
        Reason best = null;
        Visit closest = null;
        for (Visit visit : visits) {
            Reason reason = Reason.of(steps, event, visit.state());
            if (best == null || reason.rank > best.rank) {
                best = reason;
                closest = visit;
            }
        }
        stuck.add(Map.of("event", number, "text", event.toString(), "reason", best.fields));
        return closest;
    }

    /** As runs of consecutive events: the first and the last of each. */
    private List<List<Integer>> prefix() {
        List<List<Integer>> runs = new ArrayList<>();
        int[] order = search.furthest.order;
        int start = 0;
        for (int end = 1; end <= search.furthest.count; end++) {
            if (end == search.furthest.count || order[end] != order[end - 1] + 1) {
                runs.add(List.of(order[start], order[end - 1]));
                start = end;
            }
        }
        return runs;
    }

    private List<Map<String, Object>> history(Visit last) {
        LinkedList<Map<String, Object>> history = new LinkedList<>();
        Visit visit = last;
        for (; visit.previous != null && history.size() < TraceSearch.HISTORY; visit = visit.previous) {
            for (Move move = visit.move; move != null; move = move.earlier) {
                TLCState from = move.earlier == null ? visit.previous.state() : move.earlier.to;
                Map<String, Object> step = step(move.to, false);
                if (visit.event != Visit.NO_EVENT) {
                    step.put("event", visit.event);
                    step.put("text", trace.event(visit.event).toString());
                }
                Shape shape = visit.event == Visit.NO_EVENT ? null : trace.shapeOf(visit.event);
                boolean saysAll = shape != null && shape.kind == Shape.Kind.ACTION && shape.argumentCount >= 0;
                if (move.action != null && !saysAll) {
                    StepName name = StepName.of(steps.machine.tool, from, move.to);
                    step.put("action", name == null ? move.action : name.call);
                }
                history.addFirst(step);
            }
        }
        history.addFirst(step(visit.state(), visit.event == Visit.NO_EVENT && visit.hiddenRun == 0));
        return history;
    }

    static Map<String, Object> step(TLCState state, boolean isInitial) {
        return new TreeMap<>(Map.of("state", state.toString(), "is_initial", isInitial));
    }
}
