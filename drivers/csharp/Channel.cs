#nullable enable

using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;
using Microsoft.Win32.SafeHandles;

namespace RulesFormal.Driver;

/// <summary>The lines between the check and the driver.</summary>
internal static class Channel
{
    // The check's values nest 600 deep, and a function takes three levels of JSON.
    private static readonly JsonSerializerOptions Deep = new() { MaxDepth = 2000 };
    private static readonly UTF8Encoding Utf8 = new(encoderShouldEmitUTF8Identifier: false);
    private static readonly TextWriter Log =
        TextWriter.Synchronized(new StreamWriter(Console.OpenStandardError(), Utf8) { AutoFlush = true });

    /// <summary>Reads each request, and writes the reply unless it is null.</summary>
    public static void Serve(Func<JsonElement, string?> respond)
    {
        var requests = new StreamReader(Console.OpenStandardInput(), Utf8);
        Console.SetIn(TextReader.Null);
        Console.SetOut(Log);
        var replies = PrivateOutput();
        while (requests.ReadLine() is { } line)
        {
            if (respond(JsonSerializer.Deserialize<JsonElement>(line, Deep)) is { } reply)
            {
                replies.Write(Utf8.GetBytes(reply + "\n"));
            }
        }
    }

    /// <summary>On Unix, this also redirects child processes and native code.</summary>
    private static Stream PrivateOutput()
    {
        if (OperatingSystem.IsWindows())
        {
            return Console.OpenStandardOutput();
        }
        var copy = dup(1);
        if (copy < 0 || dup2(2, 1) < 0)
        {
            throw Fail("cannot redirect stdout");
        }
        return new FileStream(new SafeFileHandle(copy, ownsHandle: false), FileAccess.Write, bufferSize: 0);
    }

    [DllImport("libc")]
    private static extern int dup(int descriptor);

    [DllImport("libc")]
    private static extern int dup2(int from, int to);

    /// <summary>The cause comes last, since the check shows the end of stderr.</summary>
    public static Exception Fail(string culprit, Exception thrown) =>
        Fail(thrown is MisuseException or SkipException
            ? $"{culprit} failed: {thrown.Message}"
            : $"{thrown}\n{culprit} failed: {thrown.GetType().Name}: {thrown.Message}");

    /// <summary>Ends the program, even if it has other threads. The result lets a caller write <c>throw</c>.</summary>
    public static Exception Fail(string message)
    {
        Log.WriteLine(message);
        Environment.Exit(1);
        return new InvalidOperationException(message);
    }
}
