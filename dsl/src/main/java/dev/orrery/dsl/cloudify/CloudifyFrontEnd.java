package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.function.AmbiguousOutputs;
import dev.orrery.dsl.function.CallCheck;
import dev.orrery.dsl.imports.ImportContext;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.SourceText;
import dev.orrery.dsl.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The passes from a Cloudify blueprint's files to its plan. */
public final class CloudifyFrontEnd {
  private CloudifyFrontEnd() {}

  /** The plan has a meaning only if the report holds no error. */
  public static Optional<Compiled> compile(
      Path mainFile, SourceText text, Yaml root, ImportContext context, DiagnosticReport report) {
    Optional<BlueprintDocument> main = BlueprintDocument.of(root, text, report);
    if (main.isEmpty()) {
      return Optional.empty();
    }
    DslVersion version = DslVersion.ofMainFile(main.get().root(), report);
    ImportLoader.Loaded loaded =
        ImportLoader.load(mainFile, text, main.get(), version, context, report);
    Yaml merged = DocumentMerger.run(NamespacePrefixer.apply(loaded.documents()), version, report);
    Yaml blueprint = CloudifyGrammar.check(merged, version, report);

    DiagnosticReport later = new DiagnosticReport();
    Bundle files = new Bundle(mainFile, new TreeMap<>(), Sources.NONE, context.within());
    TaskResolver tasks =
        new TaskResolver(
            PluginDeclarations.check(blueprint, later), files, loaded.blueprintNamespaces(), later);
    Map<String, Value.Dict> plugins = PluginDeclarations.fields(blueprint, files, loaded.sources());
    Plan plan = plan(blueprint, version, tasks, plugins, main.get().start(), later);
    report.addAll(later, loaded.complete());
    if (!report.failed()) {
      UnusedInputs.check(blueprint, report);
      AmbiguousOutputs.check(plan, report);
      IdlePolicyWarnings.check(blueprint, report);
    }
    return Optional.of(new Compiled(plan, loaded.sources()));
  }

  private static Plan plan(
      Yaml blueprint,
      DslVersion version,
      TaskResolver tasks,
      Map<String, Value.Dict> plugins,
      Span start,
      DiagnosticReport report) {
    ExpressionReader expressions = new ExpressionReader(report);
    ParameterDeclarations declarations =
        DataTypes.resolve(blueprint.get("data_types"), expressions, report);
    InterfaceMerger interfaces = new InterfaceMerger(declarations, expressions, tasks, report);
    TypeHierarchy types = TypeHierarchy.resolve(blueprint, declarations, interfaces, report);
    NodeTemplates.Result templates =
        NodeTemplates.resolve(
            blueprint.get("node_templates"), types, interfaces, expressions, report);
    Map<String, Node> nodes =
        HostResolver.assign(blueprint.get("node_templates"), templates, report);
    Map<String, Group> groups = GroupReader.resolve(blueprint, declarations, expressions, report);
    ScalingPolicies.Result policies =
        ScalingPolicies.resolve(blueprint.get("policies"), groups, expressions, report);
    Plan plan =
        new Plan(
            version.written(),
            blueprint.get("description").text(),
            blueprint.get("metadata").toDict(),
            declarations.inputs(blueprint.get("inputs")),
            nodes,
            outputs(blueprint.get("outputs"), expressions),
            outputs(blueprint.get("capabilities"), expressions),
            WorkflowMappings.resolve(blueprint.get("workflows"), declarations, tasks, report),
            plugins,
            groups,
            policies.policies(),
            ScalingGroups.resolve(blueprint.get("groups"), policies.scalingGroups(), nodes, report),
            DeploymentSettings.resolve(blueprint, expressions, report),
            List.of(),
            expressions.origins(blueprint, start));
    new CallCheck(
            plan,
            templates.incomplete(),
            call -> version.gate(call, plan.origins(), report),
            report)
        .run();
    return plan;
  }

  private static Map<String, Output> outputs(Yaml section, ExpressionReader expressions) {
    return section.readEach(
        each -> new Output(expressions.of(each.get("value")), each.get("description").text()));
  }
}
