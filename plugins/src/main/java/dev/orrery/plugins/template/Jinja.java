package dev.orrery.plugins.template;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.el.JinjavaInterpreterResolver;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.InterpreterFactory;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.RenderResult;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.lib.exptest.IsNoneExpTest;
import com.hubspot.jinjava.lib.tag.IfTag;
import com.hubspot.jinjava.loader.ResourceNotFoundException;
import com.hubspot.jinjava.tree.TagNode;
import java.util.HashMap;
import java.util.Map;
import jinjava.javax.el.ExpressionFactory;

/** Renders templates with Jinjava, set up to behave as Jinja 2 does. The first use loads it. */
public final class Jinja {
  private Jinja() {}

  /**
   * Renders a template. Its variables are {@link TemplateValues} and {@link Attributes}.
   *
   * @throws IllegalArgumentException with the line and the reason, if the template is wrong
   */
  public static String render(String name, String template, Map<String, Object> variables) {
    Map<String, Object> scope = new HashMap<>(variables);
    scope.put("none", None.NONE);
    scope.put("None", None.NONE);
    String source = template.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
    RenderResult result = new Engine().renderForResult(source.replaceFirst("\n\\z", ""), scope);
    for (TemplateError error : result.getErrors()) {
      if (isErrorInJinja(error)) {
        throw new IllegalArgumentException(
            "%s, line %d: %s".formatted(name, error.getLineno(), error.getMessage()));
      }
    }
    return result.getOutput();
  }

  /** Jinjava only warns of a tag that is never closed. */
  private static boolean isErrorInJinja(TemplateError error) {
    return error.getSeverity() == TemplateError.ErrorType.FATAL
        || error.getReason() == TemplateError.ErrorReason.SYNTAX_ERROR;
  }

  private static JinjavaConfig config() {
    return JinjavaConfig.newBuilder()
        // Otherwise a value that holds "{{" would be run as a template.
        .withNestedInterpretationEnabled(false)
        .withEnableRecursiveMacroCalls(true)
        .withMaxMacroRecursionDepth(100)
        .withRangeLimit(1_000_000)
        .withElResolver(new PythonMethods(JinjavaInterpreterResolver.DEFAULT_RESOLVER_READ_WRITE))
        .withInterperterFactory(new Interpreters())
        .withLegacyOverrides(
            LegacyOverrides.newBuilder()
                .withEvaluateMapKeys(true)
                .withIterateOverMapKeys(true)
                .withUseNaturalOperatorPrecedence(true)
                .withParseWhitespaceControlStrictly(true)
                .withUseTrimmingForNotesAndExpressions(true)
                .withKeepNullableLoopValues(true)
                .build())
        .build();
  }

  private static final class Engine extends Jinjava {
    private final ExpressionFactory expressions = PythonOperators.newFactory();

    Engine() {
      super(config());
      Filters.mended().forEach(this::registerFilter);
      registerExpTest(new IsNone());
      registerTag(new If());
      registerTag(new Loop());
      setResourceLocator(
          (file, encoding, interpreter) -> {
            throw new ResourceNotFoundException("a template cannot load another, such as " + file);
          });
    }

    @Override
    public ExpressionFactory getExpressionFactory() {
      return expressions;
    }
  }

  private static final class Interpreters implements InterpreterFactory {
    @Override
    public JinjavaInterpreter newInstance(JinjavaInterpreter parent) {
      return new JinjavaInterpreter(parent);
    }

    @Override
    public JinjavaInterpreter newInstance(Jinjava engine, Context context, JinjavaConfig config) {
      return new JinjavaInterpreter(engine, context, config) {
        @Override
        public String getAsString(Object value) {
          return TemplateValues.str(value);
        }
      };
    }
  }

  private static final class If extends IfTag {
    private static final long serialVersionUID = 1;

    @Override
    public boolean isPositiveIfElseNode(TagNode tag, JinjavaInterpreter interpreter) {
      return TemplateValues.truthy(
          interpreter.resolveELExpression(tag.getHelpers(), tag.getLineNumber()));
    }
  }

  /** Public because Jinjava calls it by reflection. */
  public static final class IsNone extends IsNoneExpTest {
    @Override
    public boolean evaluate(Object value, JinjavaInterpreter interpreter, Object... arguments) {
      return value instanceof None;
    }
  }
}
