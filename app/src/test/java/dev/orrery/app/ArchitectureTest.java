package dev.orrery.app;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.TOP_LEVEL_CLASSES;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleNameEndingWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.workflow.Step;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Enforces the rules about modules and packages in docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.orrery");

  private static final DescribedPredicate<JavaClass> DSL = in("dev.orrery.dsl..");
  private static final DescribedPredicate<JavaClass> ENGINE =
      in("dev.orrery.api..", "dev.orrery.spi..", "dev.orrery.engine..", "dev.orrery.testkit..");
  private static final DescribedPredicate<JavaClass> PERSISTENCE = in("dev.orrery.persistence..");
  private static final DescribedPredicate<JavaClass> REST = in("dev.orrery.rest..");
  private static final DescribedPredicate<JavaClass> PLUGINS = in("dev.orrery.plugins..");
  private static final DescribedPredicate<JavaClass> SERVER = in("dev.orrery.server..");
  private static final DescribedPredicate<JavaClass> APP = in("dev.orrery.app..");
  private static final DescribedPredicate<JavaClass> PUBLISHED =
      in("..api..", "..spi..", "..testkit..");

  private static final DescribedPredicate<JavaClass> PEKKO = in("org.apache.pekko..");
  private static final DescribedPredicate<JavaClass> SQL =
      in("java.sql..", "javax.sql..", "org.h2..", "slick..");
  private static final DescribedPredicate<JavaClass> HTTP =
      in("java.net.http..", "com.sun.net.httpserver..", "org.apache.pekko.http..");
  private static final DescribedPredicate<JavaClass> PROCESSES =
      belongToAnyOf(Process.class, ProcessBuilder.class, ProcessHandle.class);

  @Test
  void everyClassBelongsToAModule() {
    assertThat(CLASSES)
        .allMatch(DSL.or(ENGINE).or(PERSISTENCE).or(REST).or(PLUGINS).or(SERVER).or(APP));
  }

  @Test
  void theCompilerKnowsNothingOfRunning() {
    neverTouches(DSL, PEKKO.or(SQL).or(ENGINE).or(PERSISTENCE).or(PLUGINS).or(APP));
  }

  @Test
  void theEngineLeavesTheWorldToItsPorts() {
    neverTouches(ENGINE, SQL.or(HTTP).or(PROCESSES).or(PERSISTENCE).or(PLUGINS).or(APP));
  }

  @Test
  void persistenceKnowsNoPlugin() {
    neverTouches(PERSISTENCE, PLUGINS.or(in("dev.orrery.spi.plugin..")).or(APP));
  }

  @Test
  void theRoutesNeedNoServerAndOnlyTheServerAndTheAppCallThemDirectly() {
    neverTouches(REST, PEKKO.or(SQL).or(HTTP).or(PERSISTENCE).or(PLUGINS).or(APP));
    neverTouches(not(REST.or(SERVER).or(APP)), REST);
  }

  @Test
  void pluginsTouchNeitherActorsNorSql() {
    neverTouches(PLUGINS, PEKKO.or(SQL).or(PERSISTENCE).or(APP));
  }

  @Test
  void theServerBringsNothingOfTheCommandLine() {
    neverTouches(SERVER, APP.or(PLUGINS).or(in("picocli..", "java.util.logging..")));
    neverTouches(not(SERVER.or(APP)), SERVER);
  }

  @Test
  void theServerAndTheAppTouchNeitherActorsNorSql() {
    neverTouches(APP, PEKKO.or(SQL));
    neverTouches(APP, in("dev.orrery.server"));
    neverTouches(in("dev.orrery.server"), PEKKO);
    neverTouches(
        SERVER, SQL.or(in("org.apache.pekko.actor.typed..", "org.apache.pekko.persistence..")));
  }

  @Test
  void aModuleIsUsedOnlyThroughItsPublishedPackages() {
    for (DescribedPredicate<JavaClass> module : List.of(DSL, ENGINE, PERSISTENCE, PLUGINS)) {
      neverTouches(not(module), module.and(not(PUBLISHED)));
    }
  }

  /** These types are released, so they can gain no abstract method for the compiler to check. */
  @Test
  void everyKindOfListingIsStoredAndEveryKindOfStepIsRun() {
    assertUsesEveryKind(Listing.class, "ListingWriter");
    assertUsesEveryKind(Listing.class, "MemoryStorage", "MemoryCatalog", "MemoryDocuments");
    assertUsesEveryKind(Step.class, "NextAction");
  }

  private static void assertUsesEveryKind(Class<?> sealed, String... readers) {
    assertThat(
            CLASSES.stream()
                .filter(each -> List.of(readers).contains(each.getSimpleName()))
                .flatMap(each -> each.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getName()))
        .containsAll(Stream.of(sealed.getPermittedSubclasses()).map(Class::getName).toList());
  }

  @Test
  void commandsShareOnlyOptionsAndTheSession() {
    DescribedPredicate<JavaClass> shared = in("..app.cli.options..", "..app.cli.session..");
    slices()
        .matching("dev.orrery.app.cli.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), shared)
        .check(CLASSES);
    neverTouches(
        in("dev.orrery.app.cli").and(simpleNameEndingWith("Command")),
        in("dev.orrery.app.cli.*..").and(not(shared)));
  }

  /** Published packages are left out: their static factories call the code behind them. */
  @Test
  void internalPackagesFormNoCycle() {
    slices()
        .matching("dev.orrery.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(PUBLISHED, alwaysTrue())
        .ignoreDependency(alwaysTrue(), PUBLISHED)
        .check(CLASSES);
  }

  @Test
  void theEnginesRootHoldsOnlyWiring() {
    DescribedPredicate<JavaClass> root = in("dev.orrery.engine");
    assertThat(CLASSES.that(root.and(TOP_LEVEL_CLASSES)))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrder("Engine", "EngineBuilder", "EngineRuntime", "StoreServices");
    neverTouches(in("dev.orrery.engine.*..").and(not(in("dev.orrery.engine.simulation"))), root);
  }

  @Test
  void eachClassNameStandsOnce() {
    assertThat(CLASSES.that(TOP_LEVEL_CLASSES))
        .extracting(JavaClass::getSimpleName)
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @Test
  void onlyTheAppEndsTheJvm() {
    noClasses().that(not(APP)).should().callMethod(System.class, "exit", int.class).check(CLASSES);
  }

  private static void neverTouches(
      DescribedPredicate<JavaClass> module, DescribedPredicate<JavaClass> others) {
    noClasses().that(module).should().dependOnClassesThat(others).check(CLASSES);
  }

  private static DescribedPredicate<JavaClass> in(String... packages) {
    return resideInAnyPackage(packages);
  }
}
