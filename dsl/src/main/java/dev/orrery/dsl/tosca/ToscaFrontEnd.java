package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.function.ConstantFolder;
import dev.orrery.dsl.imports.ImportContext;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.load.ShortFormExpander;
import dev.orrery.dsl.tosca.load.TemplateFiles;
import dev.orrery.dsl.tosca.load.TemplateLoader;
import dev.orrery.dsl.tosca.load.TemplateMerger;
import dev.orrery.dsl.tosca.load.ToscaGrammar;
import dev.orrery.dsl.tosca.load.TypeNames;
import dev.orrery.dsl.tosca.plan.ToscaPlanBuilder;
import dev.orrery.dsl.tosca.syntax.ToscaVersion;
import dev.orrery.dsl.tosca.types.TypeInheritance;
import dev.orrery.dsl.tosca.types.TypeRegistry;
import dev.orrery.dsl.yaml.SourceText;
import dev.orrery.dsl.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The passes from a TOSCA template's files to its plan. */
public final class ToscaFrontEnd {
  private ToscaFrontEnd() {}

  /** Whether a main file asks for this front end. */
  public static boolean claims(Yaml root) {
    return ToscaVersion.isMeant(root.get(ToscaVersion.KEY));
  }

  /** The plan has a meaning only if the report holds no error. */
  public static Optional<Compiled> compile(
      Path mainFile, SourceText text, Yaml root, ImportContext context, DiagnosticReport report) {
    Optional<ToscaVersion> version = ToscaVersion.of(root.get(ToscaVersion.KEY), report);
    if (version.isEmpty()) {
      return Optional.empty();
    }
    TemplateLoader documents = new TemplateLoader(mainFile, text, root, context, report);
    DiagnosticReport later = new DiagnosticReport();
    TypeNames names = new TypeNames(documents.all(), version.get());
    TemplateFiles files = new TemplateFiles(mainFile, context);
    List<TemplateLoader.Document> checked =
        documents.all().stream()
            .map(each -> new ShortFormExpander(each, version.get(), names, files, later))
            .map(ToscaGrammar::check)
            .toList();
    Yaml template = TemplateMerger.run(checked, later);
    TypeRegistry types = TypeInheritance.resolve(template, names, later);
    Plan plan = new ToscaPlanBuilder(template, types, files, later).plan(text.start());
    if (!later.failed()) {
      ConstantFolder.reportCycles(plan, later);
    }
    report.addAll(later, documents.isComplete());
    return Optional.of(new Compiled(plan, documents.sources()));
  }
}
