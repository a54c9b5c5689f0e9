package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Settings;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.schema.ValueCompleter;
import dev.orrery.dsl.tosca.load.TemplateFiles;
import dev.orrery.dsl.tosca.syntax.ToscaVersion;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.NodeFilter;
import dev.orrery.dsl.tosca.template.RequirementAssignments;
import dev.orrery.dsl.tosca.template.RequirementMatch;
import dev.orrery.dsl.tosca.template.RequirementMatcher;
import dev.orrery.dsl.tosca.template.SubstitutionCheck;
import dev.orrery.dsl.tosca.template.TemplateReader;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.TypeRegistry;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.tosca.types.VersionValues;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Makes the plan of a template whose files are merged and whose types are resolved. */
public final class ToscaPlanBuilder {
  private final Yaml template;
  private final DiagnosticReport report;
  private final ValueCheck values;
  private final TemplateReader templates;
  private final Map<String, EntityTemplate> nodes;
  private final Map<String, EntityTemplate> policies;
  private final RequirementMatcher matcher;
  private final EntityResolver entities;
  private final ArtifactFiles artifacts;
  private final FunctionTranslator functions;
  private final IdentityHashMap<Expression, Span> calls = new IdentityHashMap<>();

  public ToscaPlanBuilder(
      Yaml template, TypeRegistry types, TemplateFiles files, DiagnosticReport report) {
    this.template = template;
    this.report = report;
    values = new ValueCheck(types, report);
    templates = new TemplateReader(types, values, template.get("repositories"), report);
    nodes = templates.resolve(template.get("node_templates"), TypeSection.NODE);
    Set<String> nodeNames = template.get("node_templates").names();
    Map<String, EntityTemplate> relationships =
        templates.resolve(template.get("relationship_templates"), TypeSection.RELATIONSHIP);
    matcher =
        new RequirementMatcher(
            new RequirementAssignments(templates, nodeNames, nodes, relationships, report));
    entities = new EntityResolver(nodeNames, nodes, relationships, matcher, report);
    artifacts = new ArtifactFiles(template.get("repositories"), files, report);
    policies = templates.resolve(template.get("policies"), TypeSection.POLICY);
    Yaml inputs = template.get("inputs");
    functions =
        new FunctionTranslator(
            entities, types, values, inputs, policies.values(), artifacts, calls, report);
  }

  public Plan plan(Span start) {
    checkHeader();
    nodes.values().forEach(this::refuseIfAbstract);
    new SubstitutionCheck(template, nodes, templates.types(), values, report).check();
    Map<String, EntityTemplate> groups =
        templates.resolve(template.get("groups"), TypeSection.GROUP);
    PluginPolicies plugins = new PluginPolicies(policies.values());
    OperationHosts hosts = new OperationHosts(matcher);
    OperationFiles files = new OperationFiles(artifacts, functions, templates);
    OutputMappings outputs = OutputMappings.in(template, entities, values);
    var operations = new OperationMapper(functions, plugins, files, hosts, outputs, values, report);
    var planned = new PlannedNodes(matcher, functions, operations, policies.values(), report);
    GroupsAndPolicies grouping = new GroupsAndPolicies(template, nodes, groups, functions, report);
    InputParameters parameters = new InputParameters(values, functions);
    var activities =
        new StepActivities(template.get("workflows"), entities, functions, hosts, report);
    StepConditions conditions = new StepConditions(entities, functions, values, report);
    var workflows =
        new WorkflowTranslator(
            template, groups, entities, parameters, activities, conditions, report);
    return new Plan(
        template.get(ToscaVersion.KEY).display(),
        template.get("description").text(),
        template
            .get("metadata")
            .mapValueAt("template_version", version -> VersionValues.kept(version, "version"))
            .toDict(),
        parameters.of(template.get("inputs"), matcher::constraintsOn),
        each(nodes, planned::of),
        template.get("outputs").readEach(this::output),
        Map.of(),
        workflows.all(policies.values(), plugins),
        plugins.declared(),
        each(groups, grouping::group),
        each(policies, grouping::policy),
        Map.of(),
        new Settings(Map.of(), Map.of(), Map.of(), Map.of()),
        matcher.obstacles(),
        origins(start));
  }

  private void checkHeader() {
    Yaml version = template.get("metadata").get("template_version");
    // The standard's own examples end theirs in -SNAPSHOT.
    Optional<String> text =
        version.text().map(it -> it.replaceFirst("^([\\d.]+)-[A-Za-z]\\w*$", "$1"));
    Expression bare = Expression.of(text.map(Value::of).orElse(version.toValue()));
    if (!version.isNull() && !PrimitiveTypes.fits("version", bare)) {
      report.error(
          ValueCompleter.WRONG_TYPE,
          version.span(),
          "template_version %s",
          PrimitiveTypes.mismatch("version", bare));
    }
    for (Yaml.Entry repository : template.get("repositories").entries()) {
      Yaml credential = repository.get("credential");
      if (!credential.isNull()) {
        FieldDefinition field =
            FieldDefinition.ofType("tosca.datatypes.Credential", credential.span());
        values.complete(credential, field, "the credential", false);
        report.warning(
            "unsupported-credential",
            credential.span(),
            "the credential of '%s' is not used: downloads log in nowhere",
            repository.name());
      }
    }
    for (Yaml.Entry type : template.get(TypeSection.NODE.key).entries()) {
      type.get("artifacts")
          .entries()
          .forEach(artifact -> templates.checkArtifact(artifact.name(), artifact.value()));
    }
  }

  private void refuseIfAbstract(EntityTemplate node) {
    new NodeFilter(node.own().get("node_filter"), templates.types(), values)
        .check(Optional.of(node.type()), report);
    if (EntityTemplate.isAbstract(node.own())) {
      boolean substituted =
          YamlNodes.texts(node.own().get("directives")).stream()
              .anyMatch(each -> each.startsWith("substitut"));
      matcher.obstruct(
          "unsupported-directive",
          node.name(),
          node.span(),
          "the node '%s' asks to be %s, which is not supported"
              .formatted(node.name(), substituted ? "substituted" : "selected from existing ones"));
    }
  }

  private Output output(Yaml.Entry entry) {
    FieldDefinition field = FieldDefinition.definedBy(entry);
    String label = "the output '" + entry.name() + "'";
    values.checkDefinition(field, label);
    Optional<Yaml> value = field.value().map(written -> VersionValues.kept(written, field, values));
    return new Output(
        value
            .map(each -> functions.of(each, field, label, FunctionScope.TOPOLOGY))
            .orElse(Expression.of(Value.none())),
        field.description());
  }

  private Origins origins(Span start) {
    Map<List<String>, Span> parts = new HashMap<>();
    for (String section : List.of("inputs", "outputs", "groups")) {
      template
          .get(section)
          .entries()
          .forEach(each -> parts.put(List.of(section, each.name()), each.span()));
    }
    for (EntityTemplate node : nodes.values()) {
      parts.put(List.of("nodes", node.name()), node.span());
      List<RequirementMatch> matches = matcher.of(node.name());
      for (int i = 0; i < matches.size(); i++) {
        parts.put(List.of("nodes", node.name(), "relationships", "" + i), matches.get(i).span());
      }
    }
    return Origins.noted(start, parts, calls);
  }

  private static <T, R> Map<String, R> each(Map<String, T> all, Function<T, R> change) {
    Map<String, R> changed = new LinkedHashMap<>();
    all.forEach((name, each) -> changed.put(name, change.apply(each)));
    return changed;
  }
}
