package dev.orrery.dsl.tosca.template;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;

/**
 * A node, relationship, group or policy template.
 *
 * @param own what it says itself
 * @param type its type, with its values assigned
 */
public record EntityTemplate(String name, Span span, Yaml own, ToscaType type) {
  /** Whether it only describes a node that something else is to provide. */
  public static boolean isAbstract(Yaml own) {
    return !own.get("node_filter").isNull()
        || YamlNodes.texts(own.get("directives")).stream()
            .anyMatch(each -> each.matches("substitut(e|able)|select(able)?"));
  }
}
