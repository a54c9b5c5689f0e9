package dev.orrery.dsl.tosca.syntax;

/** The eight kinds of type, each before those that are made of it. */
public enum TypeSection {
  DATA("data", "datatypes"),
  ARTIFACT("artifact", "artifacts"),
  CAPABILITY("capability", "capabilities"),
  INTERFACE("interface", "interfaces"),
  RELATIONSHIP("relationship", "relationships"),
  NODE("node", "nodes"),
  GROUP("group", "groups"),
  POLICY("policy", "policies");

  public final String noun;
  public final String key;

  /** What the names of its normative types begin with. */
  public final String prefix;

  TypeSection(String kind, String family) {
    this.noun = kind + " type";
    this.key = kind + "_types";
    this.prefix = "tosca." + family + ".";
  }

  /** What a type derives from unless it says otherwise. */
  public String root() {
    return prefix + "Root";
  }
}
