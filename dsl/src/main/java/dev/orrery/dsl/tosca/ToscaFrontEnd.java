package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.function.Folding;
import dev.orrery.dsl.imports.Reach;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.yaml.Source;
import dev.orrery.dsl.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The passes from a TOSCA template's files to its plan. */
public final class ToscaFrontEnd {
  private ToscaFrontEnd() {}

  /** Whether a main file asks for this front end. */
  public static boolean claims(Yaml root) {
    return Version.isMeant(root.get(Version.KEY));
  }

  /** The plan has a meaning only if the report holds no error. */
  public static Optional<Compiled> compile(
      Path mainFile, Source text, Yaml root, Reach reach, Report report) {
    Optional<Version> version = Version.of(root.get(Version.KEY), report);
    if (version.isEmpty()) {
      return Optional.empty();
    }
    Documents documents = new Documents(mainFile, text, root, reach, new Mistakes(report));
    Mistakes later = new Mistakes(new Report());
    TypeNames names = new TypeNames(documents.all(), version.get());
    TemplateFiles files = new TemplateFiles(mainFile, reach);
    List<Documents.Document> checked =
        documents.all().stream()
            .map(
                each ->
                    new Documents.Document(
                        Grammar.check(new Forms(each, version.get(), names, files, later)),
                        each.place(),
                        each.prefix()))
            .toList();
    Yaml template = Merge.run(checked, later);
    Types types = Inheritance.resolve(template, names, later);
    Plan plan = new Planning(template, types, files, later).plan(text.start());
    if (!later.report().failed()) {
      Folding.reportCycles(plan, later.report());
    }
    // An import that could not be read may well define whatever seems unknown.
    later.report().diagnostics().all().stream()
        .filter(each -> documents.isComplete() || !each.name().startsWith("unknown-"))
        .forEach(report::add);
    return Optional.of(new Compiled(plan, documents.sources()));
  }
}
