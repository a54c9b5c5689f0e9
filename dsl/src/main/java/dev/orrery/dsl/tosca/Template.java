package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.yaml.Yaml;

/**
 * A node, relationship, group or policy template.
 *
 * @param own what it says itself
 * @param type its type, with its values assigned
 */
record Template(String name, Span span, Yaml own, Type type) {
  /** Whether it only describes a node that something else is to provide. */
  static boolean isAbstract(Yaml own) {
    return !own.get("node_filter").isNull()
        || Nodes.texts(own.get("directives")).stream()
            .anyMatch(each -> each.matches("substitut(e|able)|select(able)?"));
  }
}
