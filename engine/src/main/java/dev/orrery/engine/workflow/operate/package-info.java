/** The workflows that run one operation on many instances, and change no state. */
package dev.orrery.engine.workflow.operate;
