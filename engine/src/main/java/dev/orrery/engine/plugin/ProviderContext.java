package dev.orrery.engine.plugin;

import dev.orrery.api.audit.Act;
import dev.orrery.dsl.api.Parameters;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Register;
import java.util.List;

/** The provider context: the settings', under what was stored. Every call may block. */
public final class ProviderContext {
  /** No deployment can have this id, so the data key is the context's own. */
  private static final String ID = "/provider";

  record Stored(Value.Dict context) {}

  private final Register<Stored> register;
  private final Secrecy secrecy;
  private final Value.Dict configured;

  public ProviderContext(Documents documents, Vault vault, Value.Dict configured) {
    this.register = new Register<>(documents, "provider-context", Stored.class, any -> ID);
    this.secrecy = vault.of(ID);
    this.configured = configured;
  }

  /** With its credentials marked. */
  public Value.Dict get() {
    return register
        .get(ID)
        .map(stored -> (Value.Dict) secrecy.decrypt(stored.context()))
        .map(Parameters.marked(configured, secrecy)::withAll)
        .orElseGet(() -> Parameters.marked(configured, secrecy));
  }

  public void set(Value.Dict context, Recorder recorder) {
    Stored stored = new Stored((Value.Dict) secrecy.encrypt(Parameters.marked(context, secrecy)));
    Receipt receipt = recorder.receipt(Act.Subject.PROVIDER_CONTEXT, "", () -> List.of(stored));
    Register<Stored> recorded =
        register.with(
            receipt.with(recorder.act(Act.Subject.PROVIDER_CONTEXT, Act.Action.UPDATED, "")));
    if (!receipt.isRepeat() && !recorded.add(stored)) {
      var unused = recorded.change(ID, was -> stored);
    }
  }
}
