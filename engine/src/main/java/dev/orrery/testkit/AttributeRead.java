package dev.orrery.testkit;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A call of {@code get_attribute} or its like, by the node and the attribute that it names. */
record AttributeRead(String node, String name) {
  static final Set<String> PRONOUNS = Set.of("SELF", "SOURCE", "TARGET");

  private static final Set<Intrinsic> READS =
      EnumSet.of(
          Intrinsic.GET_ATTRIBUTE, Intrinsic.GET_ATTRIBUTES_LIST, Intrinsic.GET_ATTRIBUTES_DICT);

  /** All in an expression whose node is written out. */
  static Stream<AttributeRead> in(Expression expression) {
    if (expression instanceof Expression.Call call) {
      List<Expression> list = call.argument().asList().orElse(List.of());
      boolean reads =
          READS.contains(call.function())
              && list.size() > 1
              && list.get(0) instanceof Expression.Literal;
      return reads
          ? Stream.concat(Stream.of(of(list.get(0), list.get(1))), in(call.argument()))
          : in(call.argument());
    }
    Collection<Expression> parts =
        expression instanceof Expression.Items list
            ? list.items()
            : expression instanceof Expression.Dict dict ? dict.entries().values() : List.of();
    return parts.stream().flatMap(AttributeRead::in);
  }

  private static AttributeRead of(Expression node, Expression name) {
    return new AttributeRead(node.asWritten().display(), name.asWritten().display());
  }

  /** This read as one written in that node. */
  AttributeRead from(String nodeId) {
    return node.equals("SELF") ? new AttributeRead(nodeId, name) : this;
  }
}
