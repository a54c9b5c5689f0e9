package dev.orrery.dsl.tosca;

/** The eight kinds of type, each before those that are made of it. */
enum Section {
  DATA("data", "datatypes"),
  ARTIFACT("artifact", "artifacts"),
  CAPABILITY("capability", "capabilities"),
  INTERFACE("interface", "interfaces"),
  RELATIONSHIP("relationship", "relationships"),
  NODE("node", "nodes"),
  GROUP("group", "groups"),
  POLICY("policy", "policies");

  final String noun;
  final String key;

  /** What the names of its normative types begin with. */
  final String prefix;

  Section(String kind, String family) {
    this.noun = kind + " type";
    this.key = kind + "_types";
    this.prefix = "tosca." + family + ".";
  }

  /** What a type derives from unless it says otherwise. */
  String root() {
    return prefix + "Root";
  }
}
