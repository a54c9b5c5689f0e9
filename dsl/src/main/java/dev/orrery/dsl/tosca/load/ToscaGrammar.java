package dev.orrery.dsl.tosca.load;

import static dev.orrery.dsl.tosca.load.ShortFormExpander.ANY;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.DICT;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.LIST;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.TEXT;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.TEXTS;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.adapted;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.leaf;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.shortFor;

import dev.orrery.dsl.grammar.Shape;
import dev.orrery.dsl.grammar.Shape.Fields;
import dev.orrery.dsl.grammar.Shape.ListOf;
import dev.orrery.dsl.grammar.Shape.Named;
import dev.orrery.dsl.grammar.ShapeCheck;
import dev.orrery.dsl.tosca.syntax.ToscaVersion;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;

/** The keys of a file and of its topology. What passes has no short form left in it. */
public final class ToscaGrammar {
  static final String TOPOLOGY = "topology_template";

  private final ShortFormExpander forms;
  private final TypeGrammar types;

  private ToscaGrammar(ShortFormExpander forms) {
    this.forms = forms;
    this.types = new TypeGrammar(forms);
  }

  public static TemplateLoader.Document check(ShortFormExpander forms) {
    Shape file = new ToscaGrammar(forms).file();
    TemplateLoader.Document written = forms.document();
    Yaml checked = new ShapeCheck(forms.report()).run(written.root(), file, "the template");
    return new TemplateLoader.Document(checked, written.where(), written.prefix());
  }

  private Shape file() {
    Fields repository =
        Fields.NONE
            .required("url", TEXT)
            .optional("description", TEXT)
            .optional("credential", DICT);
    Fields file =
        types
            .described()
            .optional(ToscaVersion.KEY, ANY)
            .optional("namespace", TEXT)
            .optional("dsl_definitions", ANY)
            .optional("imports", LIST)
            .optional("repositories", new Named(shortFor("url", repository)))
            .optional(TOPOLOGY, topology());
    for (TypeSection section : TypeSection.values()) {
      file = file.optional(section.key, new Named(types.of(section)));
    }
    return file;
  }

  private Shape topology() {
    Fields relationship =
        template(TypeSection.RELATIONSHIP)
            .optional("attributes", DICT)
            .optional("interfaces", types.interfaces(DICT));
    Fields group =
        template(TypeSection.GROUP)
            .optional("attributes", DICT)
            .optional("members", TEXTS)
            .optional("interfaces", types.interfaces(DICT));
    Fields policy =
        template(TypeSection.POLICY)
            .optional("targets", TEXTS)
            .optional("triggers", types.triggers);
    return Fields.NONE
        .optional("description", TEXT)
        .optional("inputs", new Named(types.definition))
        .optional("outputs", new Named(types.definition))
        .optional("node_templates", new Named(node().optional("copy", TEXT)))
        .optional("relationship_templates", new Named(relationship.optional("copy", TEXT)))
        .optional("groups", new Named(group))
        .optional("policies", forms.listOrDict(policy))
        .optional("substitution_mappings", substitution())
        .optional("workflows", new Named(workflow()));
  }

  /** Its type is asked for later, since a copy has that of its original. */
  private Fields template(TypeSection section) {
    return types.described().optional("type", forms.type(section)).optional("properties", DICT);
  }

  private Fields node() {
    Fields relationship =
        Fields.NONE
            .optional("type", forms.typeOrName(TypeSection.RELATIONSHIP))
            .optional("properties", DICT)
            .optional("interfaces", types.interfaces(DICT));
    Fields requirement =
        Fields.NONE
            .optional("node", forms.typeOrName(TypeSection.NODE))
            .optional("capability", forms.typeOrName(TypeSection.CAPABILITY))
            .optional("relationship", shortFor("type", relationship))
            .optional("node_filter", filter())
            .optional("occurrences", types.occurrences);
    Fields capability =
        Fields.NONE
            .optional("properties", DICT)
            .optional("attributes", DICT)
            .optional("occurrences", ANY);
    return template(TypeSection.NODE)
        .optional("directives", TEXTS)
        .optional("attributes", DICT)
        .optional("requirements", forms.listOfNamed(shortFor("node", requirement)))
        .optional("capabilities", new Named(capability))
        .optional("interfaces", types.interfaces(DICT))
        .optional("artifacts", types.artifacts)
        .optional("node_filter", filter())
        .optional("occurrences", types.occurrences)
        .optional("instance_count", leaf("integer", "dict"));
  }

  private Shape filter() {
    Fields properties = Fields.NONE.optional("properties", forms.listOfNamed(ANY));
    return properties.optional("capabilities", forms.listOfNamed(properties));
  }

  private Shape substitution() {
    Shape pairs = new Named(leaf("list", "dict"));
    return Fields.NONE
        .required("node_type", forms.type(TypeSection.NODE))
        .optional("substitution_filter", filter())
        .optional("properties", DICT)
        .optional("attributes", DICT)
        .optional("capabilities", pairs)
        .optional("requirements", pairs)
        .optional("interfaces", new Named(new Named(TEXT)));
  }

  private Shape workflow() {
    Shape names =
        adapted(
            node -> node.text().isPresent() ? new Yaml.Sequence(List.of(node), node.span()) : node,
            TEXTS);
    Fields aimed = Fields.NONE.required("target", TEXT).optional("target_relationship", TEXT);
    Fields activity =
        Fields.NONE
            .optional("set_state", TEXT)
            .optional(
                "call_operation",
                shortFor(
                    "operation", Fields.NONE.required("operation", TEXT).optional("inputs", DICT)))
            .optional("delegate", shortFor("workflow", Fields.NONE.required("workflow", TEXT)))
            .optional(
                "inline",
                shortFor(
                    "workflow", Fields.NONE.required("workflow", TEXT).optional("inputs", DICT)));
    Fields step =
        aimed
            .optional("target", TEXT)
            .optional(
                "operation_host", forms.oneOf("SOURCE", "TARGET", "SELF", "HOST", "ORCHESTRATOR"))
            .optional("filter", new ListOf(DICT))
            .required("activities", new ListOf(activity))
            .optional("on_success", names)
            .optional("on_failure", names);
    return types
        .described()
        .optional("inputs", new Named(types.definition))
        .optional("preconditions", new ListOf(aimed.optional("condition", new ListOf(DICT))))
        .optional("steps", new Named(step));
  }
}
