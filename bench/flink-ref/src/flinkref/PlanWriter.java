package flinkref;

import flinkref.PlanBuilder.Origin;
import flinkref.PlanBuilder.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.flink.api.common.operators.Operator;
import org.apache.flink.api.common.operators.util.FieldList;
import org.apache.flink.optimizer.costs.Costs;
import org.apache.flink.optimizer.costs.DefaultCostEstimator;
import org.apache.flink.optimizer.dag.EstimateProvider;
import org.apache.flink.optimizer.plan.*;
import org.apache.flink.runtime.io.network.DataExchangeMode;
import org.apache.flink.runtime.operators.DamBehavior;
import org.apache.flink.runtime.operators.DriverStrategy;
import org.apache.flink.runtime.operators.util.LocalStrategy;

/** Writes Flink's optimized plan in the format of docs/plan.md, one node to a line. */
final class PlanWriter {
    /** Flink's own costs. It also notes the keys of range channels, which Flink erases when it adds the sampling. */
    static final class Estimator extends DefaultCostEstimator {
        private final Map<EstimateProvider, Keys> ranges = new IdentityHashMap<>();

        @Override
        public void addRangePartitionCost(EstimateProvider estimates, Costs costs) {
            if (estimates instanceof Channel channel) {
                ranges.put(channel, new Keys(channel.getShipStrategyKeys(), channel.getShipStrategySortOrder()));
            }
            super.addRangePartitionCost(estimates, costs);
        }
    }

    private record Keys(FieldList positions, boolean[] ascending) {
        List<String> names(Node data) {
            List<String> fields = List.copyOf(data.fields.keySet());
            List<String> names = new ArrayList<>();
            for (int i = 0; i < positions.size(); i++) {
                names.add(fields.get(positions.get(i)) + (ascending == null || ascending[i] ? "" : " desc"));
            }
            return names;
        }
    }

    private static final class Node {
        String id;
        /** The operator of the program that this node serves. */
        Op op;
        Map<String, String> fields;
        int parallelism;
        boolean dynamic;
        long rows = Values.UNKNOWN;
        long bytes = Values.UNKNOWN;
        final Map<String, Object> json = new LinkedHashMap<>();
    }

    private static final class Edge {
        Node from;
        String name;
        String ship = "forward";
        Keys keys;
        String partitioner;
        String boundaries;
        String local;
        Keys order;
        boolean batch;
        String temp;
    }

    /** Keys of an operator that the plan states in another way, or not at all. */
    private static final Set<String> NOT_REPEATED = Set.of(
            "op", "input", "inputs", "left", "right", "broadcast", "parallelism", "stats", "hints", "fields", "forwards", "select",
            "keys", "left_keys", "right_keys", "type", "body", "as", "solution", "workset", "next", "delta", "until_empty");
    private static final Set<String> LISTS =
            Set.of("sort_by", "left_sort_by", "right_sort_by", "partitioned_by", "sorted_by", "grouped_by");
    private static final Set<DriverStrategy> COMBINERS = Set.of(
            DriverStrategy.SORTED_PARTIAL_REDUCE, DriverStrategy.HASHED_PARTIAL_REDUCE, DriverStrategy.SORTED_GROUP_COMBINE,
            DriverStrategy.ALL_GROUP_REDUCE_COMBINE, DriverStrategy.ALL_REDUCE);

    private final Map<Operator<?>, Origin> origins;
    private final Estimator estimator;
    private final Map<PlanNode, Node> written = new IdentityHashMap<>();
    /** The nodes that feed an iteration's next round. */
    private final Set<PlanNode> roots = new HashSet<>();
    private final Map<String, Integer> uses = new HashMap<>();
    private final List<String> lines = new ArrayList<>();
    private double networkBytes;

    PlanWriter(PlanBuilder builder, Estimator estimator) {
        this.origins = builder.origins;
        this.estimator = estimator;
    }

    String write(Program program, OptimizedPlan plan) {
        plan.getDataSinks().forEach(this::node);
        Map<String, Object> cost = new LinkedHashMap<>();
        cost.put("network", cost(plan, Costs::getNetworkCost));
        cost.put("disk", cost(plan, Costs::getDiskCost));
        cost.put("cpu", cost(plan, Costs::getCpuCost));
        return "{\n  \"format\": 1,\n  \"name\": " + Values.json(program.name)
                + ",\n  \"cost\": " + Values.json(cost)
                + ",\n  \"network_bytes\": " + Values.json(number(networkBytes))
                + ",\n  \"nodes\": [\n" + lines.stream().map(line -> "    " + line).collect(Collectors.joining(",\n"))
                + "\n  ]\n}\n";
    }

    private static Number cost(OptimizedPlan plan, ToDoubleFunction<Costs> component) {
        return number(plan.getDataSinks().stream()
                .mapToDouble(sink -> component.applyAsDouble(sink.getCumulativeCosts()))
                .map(cost -> cost < 0 ? Double.NaN : cost)
                .sum());
    }

    private static Number number(double value) {
        if (Double.isNaN(value) || value < 0) {
            return null;
        }
        return value < 1e18 ? (Number) Math.round(value) : (Number) value;
    }

    // Nodes

    private Node node(PlanNode planned) {
        Node node = written.get(planned);
        if (node == null) {
            node = isCombiner(planned) ? combiner(planned) : operator(planned);
            written.put(planned, node);
        }
        return node;
    }

    private Origin origin(PlanNode planned) {
        return origins.get(planned.getProgramOperator());
    }

    /** A combiner shares its reducer's operator, and feeds it. */
    private boolean isCombiner(PlanNode planned) {
        return origin(planned).role() == Role.PARTIAL
                || COMBINERS.contains(planned.getDriverStrategy())
                        && planned.getOutgoingChannels().stream()
                                .anyMatch(out -> reader(out).getProgramOperator() == planned.getProgramOperator());
    }

    /** The node that a channel ends in, looking through the steps of a range partitioning. */
    private static PlanNode reader(Channel channel) {
        PlanNode target = channel.getTarget();
        return isRangeStep(target) && !target.getOutgoingChannels().isEmpty() ? reader(target.getOutgoingChannels().get(0)) : target;
    }

    private Node operator(PlanNode planned) {
        Op op = origin(planned).op();
        List<Edge> inputs = op.is("union") ? unionInputs(planned, op) : inputs(planned, op);
        List<Edge> broadcast = new ArrayList<>();
        for (NamedChannel channel : planned.getBroadcastInputs()) {
            Edge edge = edge(channel, op);
            edge.name = channel.getName();
            broadcast.add(edge);
        }
        broadcast.sort(Comparator.comparing(edge -> edge.name));
        Map<String, Edge> ends = body(planned, op);

        Node node = start(op.id, op.kind, op, op.fields, planned);
        if (!node.id.equals(op.id)) {
            node.json.put("copy_of", op.id);
        }
        strategy(node, planned, inputs);
        define(node, op);
        finish(node, inputs, broadcast, ends);
        return node;
    }

    private Node combiner(PlanNode planned) {
        Op op = origin(planned).op();
        List<Edge> inputs = inputs(planned, op);
        Node input = inputs.get(0).from;
        Node node = start(op.id + ".combine", "combine", op, input.fields, planned);
        strategy(node, planned, inputs);
        node.json.put("of", op.id);
        node.json.put("keys", op.keys(0));
        // Flink assumes that a combiner saves nothing. The format has a rule of its own, which this follows.
        long targetRows = op.rows != Values.UNKNOWN ? op.rows : op.keys(0).isEmpty() ? 1 : Values.UNKNOWN;
        if (op.has("limit")) {
            targetRows = Values.quantity(op.text("limit"));
        }
        node.rows = input.rows;
        node.bytes = input.bytes;
        if (targetRows != Values.UNKNOWN && input.rows > (double) targetRows * node.parallelism) {
            node.rows = targetRows * node.parallelism;
            node.bytes = input.bytes < 0 ? Values.UNKNOWN : Math.round((double) input.bytes / input.rows * node.rows);
        }
        finish(node, inputs, List.of(), Map.of());
        return node;
    }

    /** Writes an iteration's heads and body, and returns its feedback channels. */
    private Map<String, Edge> body(PlanNode planned, Op op) {
        Map<String, Edge> ends = new LinkedHashMap<>();
        if (planned instanceof BulkIterationPlanNode bulk) {
            node(bulk.getPartialSolutionPlanNode());
            ends.put("next", feedback(bulk.getRootOfStepFunction(), op));
            if (bulk.getRootOfTerminationCriterion() != null) {
                ends.put("until_empty", feedback(bulk.getRootOfTerminationCriterion(), op));
            }
        } else if (planned instanceof WorksetIterationPlanNode delta) {
            delta.getSolutionSetPlanNode().setParallelism(delta.getParallelism()); // Unset where the body never reads it.
            node(delta.getSolutionSetPlanNode());
            node(delta.getWorksetPlanNode());
            ends.put("delta", feedback(delta.getSolutionSetDeltaPlanNode(), op));
            ends.put("next", feedback(delta.getNextWorkSetPlanNode(), op));
        }
        return ends;
    }

    private Node start(String id, String kind, Op op, Map<String, String> fields, PlanNode planned) {
        Node node = start(id, kind, op, fields, planned.getParallelism());
        node.dynamic = planned.isOnDynamicPath();
        node.rows = planned.getOptimizerNode().getEstimatedNumRecords();
        node.bytes = planned.getOptimizerNode().getEstimatedOutputSize();
        return node;
    }

    private Node start(String id, String kind, Op op, Map<String, String> fields, int parallelism) {
        Node node = new Node();
        int use = uses.merge(id, 1, Integer::sum);
        node.id = use == 1 ? id : id + "." + use;
        node.op = op;
        node.fields = fields;
        node.parallelism = parallelism;
        node.json.put("id", node.id);
        node.json.put("op", kind);
        node.json.put("parallelism", parallelism);
        node.json.put("strategy", "stream");
        return node;
    }

    private void strategy(Node node, PlanNode planned, List<Edge> inputs) {
        DriverStrategy driver = planned.getDriverStrategy();
        String name = driver.name();
        String strategy;
        if (node.op.is("join", "co_group") && inputs.stream().anyMatch(edge -> edge.from.op.is("solution_set"))) {
            strategy = "solution_set";
        } else if (name.contains("HYBRIDHASH")) {
            strategy = name.contains("BUILD_FIRST") ? "hash_build_left" : "hash_build_right";
        } else if (name.startsWith("NESTEDLOOP")) {
            strategy = driver.firstDam() == DamBehavior.FULL_DAM ? "nested_loop_build_left" : "nested_loop_build_right";
        } else if (name.endsWith("MERGE") || driver == DriverStrategy.CO_GROUP) {
            strategy = "merge";
        } else if (name.startsWith("SORTED")) {
            strategy = "sorted_group";
        } else if (name.startsWith("HASHED")) {
            strategy = "hash_group";
        } else {
            strategy = name.startsWith("ALL") ? "all" : "stream";
        }
        node.json.put("strategy", strategy);
        if (name.endsWith("_CACHED") && strategy.startsWith("hash_build")) {
            node.json.put("cached", true);
        }
        // These two drivers sort their own buffers. In the format, a sort belongs to the channel.
        if (driver == DriverStrategy.SORTED_PARTIAL_REDUCE || driver == DriverStrategy.SORTED_GROUP_COMBINE) {
            SingleInputPlanNode single = (SingleInputPlanNode) planned;
            inputs.get(0).local = "sort";
            inputs.get(0).order = new Keys(single.getKeys(0), single.getSortOrders(0));
        }
    }

    /** Repeats the operator's definition, with its shorthands spelled out. */
    private static void define(Node node, Op op) {
        if (op.is("join")) {
            node.json.put("type", op.joinType());
        }
        if (op.is("join", "co_group")) {
            node.json.put("left_keys", op.keys(0));
            node.json.put("right_keys", op.keys(1));
        } else if (op.has("keys") || op.is("reduce", "group_reduce", "group_combine", "aggregate", "distinct", "delta_iteration")) {
            node.json.put("keys", op.keys(0));
        }
        op.definition.forEach((key, value) -> {
            if (!NOT_REPEATED.contains(key)) {
                node.json.put(key, LISTS.contains(key) ? op.names(key) : value);
            }
        });
        if (!op.select.isEmpty()) {
            node.json.put("select", op.select);
        }
        if (op.has("fn") && !op.is("filter")) {
            Map<String, Object> forwards = new LinkedHashMap<>();
            op.forwards.forEach(f -> forwards.merge(f.to(), Fields.qualified(op, f), List::of));
            node.json.put("forwards", forwards);
        }
    }

    private void finish(Node node, List<Edge> inputs, List<Edge> broadcast, Map<String, Edge> ends) {
        Map<String, String> fields = new LinkedHashMap<>(node.fields);
        fields.replaceAll((name, type) -> type.equals(Op.COMPUTED) ? "double" : type);
        node.json.put("fields", fields);
        Map<String, Object> estimate = new LinkedHashMap<>();
        estimate.put("rows", number(node.rows));
        estimate.put("bytes", number(node.bytes));
        node.json.put("estimate", estimate);
        if (iterationOf(node) != null) {
            node.json.put("iteration", iterationOf(node).id);
            if (node.dynamic) {
                node.json.put("dynamic", true);
            }
        }
        node.json.put("inputs", inputs.stream().map(edge -> json(edge, node)).toList());
        if (!broadcast.isEmpty()) {
            node.json.put("broadcast", broadcast.stream().map(edge -> json(edge, node)).toList());
        }
        ends.forEach((key, edge) -> node.json.put(key, json(edge, node)));
        lines.add(Values.json(node.json));
    }

    /** A step that stands on a feedback channel serves the iteration itself, and lies within it. */
    private static Op iterationOf(Node node) {
        return node.dynamic && !node.op.heads.isEmpty() ? node.op : node.op.iteration;
    }

    // Channels

    private List<Edge> inputs(PlanNode planned, Op op) {
        List<Edge> edges = new ArrayList<>();
        planned.getInputs().forEach(channel -> edges.add(edge(channel, op)));
        return edges;
    }

    /** Flink leaves unions of static with dynamic inputs binary, and puts the static side first. This undoes both. */
    private List<Edge> unionInputs(PlanNode planned, Op op) {
        List<Edge> edges = new ArrayList<>();
        for (Channel channel : planned.getInputs()) {
            Origin origin = origin(channel.getSource());
            if (origin != null && origin.role() == Role.LINK) {
                unionInputs(channel.getSource(), op).forEach(inner -> edges.add(fuse(inner, describe(channel))));
            } else {
                edges.add(edge(channel, op));
            }
        }
        Map<Op, Integer> order = new HashMap<>();
        rankInputs(op, order);
        edges.sort(Comparator.comparing(edge -> order.getOrDefault(edge.from.op, 0)));
        return edges;
    }

    private static void rankInputs(Op op, Map<Op, Integer> order) {
        if (order.putIfAbsent(op, order.size()) == null && op.is("union")) {
            op.inputs.forEach(input -> rankInputs(input, order));
        }
    }

    private Edge feedback(PlanNode root, Op iteration) {
        roots.add(root);
        return connect(new Edge(), root, iteration);
    }

    private Edge edge(Channel channel, Op reader) {
        Edge edge = describe(channel);
        PlanNode source = channel.getSource();
        if (!isRangeStep(source)) {
            if (edge.ship.equals("custom") && edge.partitioner == null) {
                edge.partitioner = reader.text("partitioner"); // Flink loses it behind a combiner.
            }
            return connect(edge, source, reader);
        }
        while (isRangeStep(source)) {
            Channel step = ((SingleInputPlanNode) source).getInput();
            edge.batch |= step.getDataExchangeMode() == DataExchangeMode.BATCH;
            source = step.getSource();
        }
        edge.ship = "range";
        edge.keys = estimator.ranges.get(channel);
        connect(edge, source, reader);
        Node sample = rangeStep("sample", edge.from, edge.from.parallelism, edge, reader);
        edge.boundaries = rangeStep("boundaries", sample, 1, edge, reader).id;
        return edge;
    }

    private static boolean isRangeStep(PlanNode planned) {
        return planned.getNodeName().startsWith("RangePartition: ");
    }

    private Node rangeStep(String kind, Node from, int parallelism, Edge range, Op reader) {
        Node node = start(reader.id + "." + kind, kind, reader, from.fields, parallelism);
        node.json.put("keys", range.keys.names(from));
        Edge input = new Edge();
        input.from = from;
        input.ship = parallelism == from.parallelism ? "forward" : "rebalance";
        finish(node, List.of(input), List.of(), Map.of());
        return node;
    }

    /** Attaches an edge to its source. A source that only carries a channel is folded away, if the shipping stays the same. */
    private Edge connect(Edge edge, PlanNode source, Op reader) {
        Origin origin = origin(source);
        if (written.containsKey(source) || origin != null && origin.role() != Role.CARRIER) {
            edge.from = node(source);
            return edge;
        }
        Edge inner = edge(((SingleInputPlanNode) source).getInput(), reader);
        int readers = source.getOutgoingChannels().size() + (roots.contains(source) ? 1 : 0);
        if (edge.ship.equals("forward") && (inner.ship.equals("forward") || readers == 1)) {
            return fuse(inner, edge);
        }
        if (inner.ship.equals("forward")) {
            edge.from = inner.from;
            inner.local = null; // The shipping that follows undoes any order.
            return fuse(edge, inner);
        }
        edge.from = relay(source, inner, reader);
        return edge;
    }

    /** The format has no empty operator, so this is a map that changes nothing. */
    private Node relay(PlanNode planned, Edge input, Op reader) {
        Node node = start(reader.id + ".relay", "map", reader, input.from.fields, planned.getParallelism());
        node.dynamic = input.from.dynamic;
        node.rows = input.from.rows;
        node.bytes = input.from.bytes;
        Map<String, String> select = new LinkedHashMap<>();
        node.fields.keySet().forEach(name -> select.put(name, name));
        node.json.put("select", select);
        finish(node, List.of(input), List.of(), Map.of());
        written.put(planned, node);
        return node;
    }

    /** Adds to an edge what a neighbouring forward channel does. */
    private static Edge fuse(Edge edge, Edge forward) {
        if (forward.local != null) {
            edge.local = forward.local;
            edge.order = forward.order;
        }
        if (forward.temp != null) {
            edge.temp = forward.temp;
        }
        edge.batch |= forward.batch;
        return edge;
    }

    private static Edge describe(Channel channel) {
        Edge edge = new Edge();
        edge.ship = switch (channel.getShipStrategy()) {
            case FORWARD -> "forward";
            case PARTITION_HASH -> "hash";
            case PARTITION_RANGE -> "range";
            case PARTITION_CUSTOM -> "custom";
            case BROADCAST -> "broadcast";
            case PARTITION_RANDOM, PARTITION_FORCED_REBALANCE -> "rebalance";
            case NONE -> throw new IllegalStateException("a channel without a ship strategy");
        };
        if (List.of("hash", "range", "custom").contains(edge.ship)) {
            edge.keys = new Keys(channel.getShipStrategyKeys(), channel.getShipStrategySortOrder());
        }
        if (edge.ship.equals("custom") && channel.getPartitioner() instanceof Stubs.NamedPartitioner partitioner) {
            edge.partitioner = partitioner.name();
        }
        if (channel.getLocalStrategy() != LocalStrategy.NONE) {
            edge.local = channel.getLocalStrategy() == LocalStrategy.SORT ? "sort" : "combining_sort";
            edge.order = new Keys(channel.getLocalStrategyKeys(), channel.getLocalStrategySortOrder());
        }
        edge.batch = channel.getDataExchangeMode() == DataExchangeMode.BATCH;
        edge.temp = channel.getTempMode().isCached() ? "cache" : channel.getTempMode().breaksPipeline() ? "breaker" : null;
        return edge;
    }

    private Map<String, Object> json(Edge edge, Node reader) {
        count(edge, reader);
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("name", edge.name);
        json.put("from", edge.from.id);
        json.put("ship", edge.ship);
        json.put("keys", edge.keys == null ? null : edge.keys.names(edge.from));
        json.put("partitioner", edge.partitioner);
        json.put("boundaries", edge.boundaries);
        json.put("local", edge.local);
        json.put("order", edge.order == null ? null : edge.order.names(edge.from));
        json.put("exchange", edge.batch ? "batch" : "pipelined");
        json.put("temp", edge.temp);
        json.values().removeIf(value -> value == null);
        return json;
    }

    /** Adds a channel to the network bytes as docs/plan.md counts them. Samples, which Flink does not size, count nothing. */
    private void count(Edge edge, Node reader) {
        Node from = edge.from;
        if (edge.ship.equals("forward") || from.json.get("op").equals("sample")) {
            return;
        }
        double bytes = from.bytes < 0 ? Double.NaN : from.bytes;
        int copies = edge.ship.equals("broadcast") ? reader.parallelism : 1;
        long rounds = from.dynamic && iterationOf(from) != null ? Values.quantity(iterationOf(from).text("max_iterations")) : 1;
        networkBytes += bytes * copies * rounds;
    }
}
