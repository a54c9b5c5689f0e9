package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Settings;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.OriginTable;
import dev.orrery.dsl.schema.Completion;
import dev.orrery.dsl.schema.Primitives;
import dev.orrery.dsl.yaml.Yaml;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the plan of a template whose files are merged and whose types are resolved. */
final class Planning {
  private final Yaml template;
  private final Mistakes mistakes;
  private final Values values;
  private final Templates templates;
  private final Map<String, Template> nodes;
  private final Map<String, Template> policies;
  private final Matching matching;
  private final Entities entities;
  private final Artifacts artifacts;
  private final Functions functions;

  Planning(Yaml template, Types types, TemplateFiles files, Mistakes mistakes) {
    this.template = template;
    this.mistakes = mistakes;
    values = new Values(types, mistakes);
    templates = new Templates(types, values, template.get("repositories"), mistakes);
    nodes = templates.resolve(template.get("node_templates"), Section.NODE);
    Set<String> nodeNames = template.get("node_templates").names();
    Map<String, Template> relationships =
        templates.resolve(template.get("relationship_templates"), Section.RELATIONSHIP);
    matching = new Matching(new Needs(templates, nodeNames, nodes, relationships));
    entities = new Entities(nodeNames, nodes, relationships, matching, mistakes);
    artifacts = new Artifacts(template.get("repositories"), files, mistakes);
    policies = templates.resolve(template.get("policies"), Section.POLICY);
    functions =
        new Functions(
            entities, types, values, template.get("inputs"), policies.values(), artifacts);
  }

  Plan plan(Span start) {
    checkHeader();
    nodes.values().forEach(this::refuseIfAbstract);
    new Substitution(template, nodes, templates.types(), values, mistakes).check();
    Map<String, Template> groups = templates.resolve(template.get("groups"), Section.GROUP);
    Plugins plugins = new Plugins(policies.values());
    Addresses addresses = new Addresses(matching);
    Implementations implementations =
        new Implementations(
            functions,
            plugins,
            artifacts,
            addresses,
            Outputs.in(template, entities, values),
            templates);
    Memberships memberships = new Memberships(template, nodes, groups, functions, mistakes);
    Parameters parameters = new Parameters(values, functions);
    Workflows workflows =
        new Workflows(
            template,
            groups,
            parameters,
            new Activities(template.get("workflows"), entities, functions, addresses),
            new Conditions(entities, functions, values));
    return new Plan(
        template.get(Version.KEY).toValue().display(),
        template.get("description").text(),
        template
            .get("metadata")
            .mapEntries(
                entry ->
                    entry.name().equals("template_version")
                        ? entry.withValue(Versions.kept(entry.value(), "version"))
                        : entry)
            .toDict(),
        parameters.of(template.get("inputs"), matching::constraintsOn),
        each(
            nodes,
            new PlannedNodes(matching, functions, implementations, policies.values(), mistakes)
                ::of),
        each(template.get("outputs").byName(), this::output),
        Map.of(),
        workflows.all(policies.values(), plugins),
        plugins.declared(),
        each(groups, memberships::group),
        each(policies, memberships::policy),
        Map.of(),
        new Settings(Map.of(), Map.of(), Map.of(), Map.of()),
        matching.obstacles(),
        origins(start));
  }

  private void checkHeader() {
    Yaml version = template.get("metadata").get("template_version");
    // The standard's own examples end theirs in -SNAPSHOT.
    Value bare =
        version
            .text()
            .map(text -> Value.of(text.replaceFirst("^([\\d.]+)-[A-Za-z]\\w*$", "$1")))
            .orElse(version.toValue());
    if (!version.isNull() && !Primitives.fits("version", Expression.of(bare))) {
      mistakes.error(
          Completion.WRONG_TYPE,
          version.span(),
          "template_version %s",
          Primitives.mismatch("version", Expression.of(bare)));
    }
    for (Yaml.Entry repository : template.get("repositories").entries()) {
      Yaml credential = repository.get("credential");
      if (!credential.isNull()) {
        values.complete(
            credential,
            Field.ofType("tosca.datatypes.Credential", credential.span()),
            "the credential",
            false);
        mistakes.warning(
            "unsupported-credential",
            credential.span(),
            "the credential of '%s' is not used: downloads log in nowhere",
            repository.name());
      }
    }
    for (Yaml.Entry type : template.get(Section.NODE.key).entries()) {
      type.get("artifacts")
          .entries()
          .forEach(artifact -> templates.checkArtifact(artifact.name(), artifact.value()));
    }
  }

  private void refuseIfAbstract(Template node) {
    new NodeFilter(node.own().get("node_filter"), templates.types(), values)
        .check(Optional.of(node.type()), mistakes);
    if (Template.isAbstract(node.own())) {
      boolean substituted =
          Nodes.texts(node.own().get("directives")).stream()
              .anyMatch(each -> each.startsWith("substitut"));
      matching.obstruct(
          "unsupported-directive",
          node.name(),
          node.span(),
          "the node '%s' asks to be %s, which is not supported"
              .formatted(node.name(), substituted ? "substituted" : "selected from existing ones"));
    }
  }

  private Output output(Yaml.Entry entry) {
    Field field = Field.any(entry.span()).refined(entry.value(), entry.span());
    values.checkDefinition(field, "the output '" + entry.name() + "'");
    return new Output(
        field
            .value()
            .map(value -> Versions.kept(value, field, values))
            .map(
                value ->
                    functions.of(value, field, "the output '" + entry.name() + "'", Where.TOPOLOGY))
            .orElse(Expression.of(Value.none())),
        field.description());
  }

  private Origins origins(Span start) {
    Map<List<String>, Span> parts = new HashMap<>();
    Stream.of("inputs", "outputs", "groups")
        .forEach(
            section ->
                template
                    .get(section)
                    .entries()
                    .forEach(entry -> parts.put(List.of(section, entry.name()), entry.span())));
    for (Template node : nodes.values()) {
      parts.put(List.of("nodes", node.name()), node.span());
      List<Match> matches = matching.of(node.name());
      IntStream.range(0, matches.size())
          .forEach(
              index ->
                  parts.put(
                      List.of("nodes", node.name(), "relationships", "" + index),
                      matches.get(index).span()));
    }
    return new OriginTable(Optional.of(start), parts, functions.positions());
  }

  private static <T, R> Map<String, R> each(Map<String, T> all, Function<T, R> change) {
    Map<String, R> changed = new LinkedHashMap<>();
    all.forEach((name, each) -> changed.put(name, change.apply(each)));
    return changed;
  }
}
