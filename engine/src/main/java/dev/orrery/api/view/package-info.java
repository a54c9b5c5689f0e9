/** The engine's objects as JSON, for the interfaces that show them. */
package dev.orrery.api.view;
