// Quarterstep client: records a game to a file, or streams it to the app. It is for Unity, Mono and .NET.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
//     Qs.Record("run.qrec");           once; or Qs.Connect(), for the live link
//     Qs.Frame(seconds);               at the start of each frame
//     Qs.Position(transform.position);
//
// Any thread may make any call at any time. A call that has nowhere to go does nothing, none throws,
// and only Record, Save, Flush and Close ever wait for a disk or a socket. Text may be null. A name
// is cut at 255 bytes of UTF-8, and other text at 4,000.
//
// It is on in Unity's editor and development builds, and wherever QUARTERSTEP is defined. In any
// other build the compiler removes each call that gives no result, along with its arguments.

#if UNITY_EDITOR || DEVELOPMENT_BUILD || QUARTERSTEP
#define QS_ON
#endif

// Each using is inside a namespace, where a game's own Client or Environment cannot hide ours.
namespace Quarterstep
{
    using System.Diagnostics;
#if QS_ON
    using System;
    using System.Threading;
    using Quarterstep.Internal;
#endif

    /// <summary>A place or a direction. Unity's Vector3 turns into one by itself.</summary>
    public struct QsVector
    {
        internal readonly double X, Y, Z;

        /// <summary>In the game's own units and axes.</summary>
        public QsVector(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

#if UNITY_5_3_OR_NEWER
        /// <summary>The same three numbers.</summary>
        public static implicit operator QsVector(UnityEngine.Vector3 v) => new QsVector(v.x, v.y, v.z);

        /// <summary>With a Z of 0.</summary>
        public static implicit operator QsVector(UnityEngine.Vector2 v) => new QsVector(v.x, v.y, 0);
#endif
    }

    /// <summary>A quaternion. Unity's Quaternion turns into one by itself.</summary>
    public struct QsRotation
    {
        internal readonly double X, Y, Z, W;

        /// <summary>No turn is 0, 0, 0, 1.</summary>
        public QsRotation(double x, double y, double z, double w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }

#if UNITY_5_3_OR_NEWER
        /// <summary>The same four numbers.</summary>
        public static implicit operator QsRotation(UnityEngine.Quaternion q) => new QsRotation(q.x, q.y, q.z, q.w);
#endif
    }

    /// <summary>Where a mesh goes. Unity's Matrix4x4 turns into one by itself.</summary>
    public struct QsPlacement
    {
        internal readonly QsVector X, Y, Z, Origin;

        /// <summary>Where the mesh's three axes go, which turns and scales it, and its origin.</summary>
        public QsPlacement(QsVector x, QsVector y, QsVector z, QsVector origin)
        {
            X = x;
            Y = y;
            Z = z;
            Origin = origin;
        }

        /// <summary>Neither turned nor scaled.</summary>
        public static QsPlacement At(QsVector origin) =>
            new QsPlacement(new QsVector(1, 0, 0), new QsVector(0, 1, 0), new QsVector(0, 0, 1), origin);

#if UNITY_5_3_OR_NEWER
        /// <summary>From a transform's localToWorldMatrix.</summary>
        public static implicit operator QsPlacement(UnityEngine.Matrix4x4 m) => new QsPlacement(
            new QsVector(m.m00, m.m10, m.m20),
            new QsVector(m.m01, m.m11, m.m21),
            new QsVector(m.m02, m.m12, m.m22),
            new QsVector(m.m03, m.m13, m.m23));
#endif
    }

#pragma warning disable 1591 // The members' names say it all.
    /// <summary>One of the game's axes, or its reverse.</summary>
    public enum QsAxis { MinusZ = -3, MinusY, MinusX, X = 1, Y, Z }

    /// <summary>The app's palette. Usual is each shape's own colour.</summary>
    public enum QsColour { Usual, White, Grey, Dark, Blue, Green, Yellow, Orange, Red, Pink }

    /// <summary>How much a log line matters. An error is a finding.</summary>
    public enum QsLevel { Note, Warning, Error }
#pragma warning restore 1591

    /// <summary>The client.</summary>
    public static class Qs
    {
        const string Editor = "UNITY_EDITOR";
        const string Development = "DEVELOPMENT_BUILD";
        const string Asked = "QUARTERSTEP";

        // ---- Where the frames go. Any of the first three can be on together. ----

        /// <summary>Writes to a file, in place of any earlier one. False if it cannot be made.</summary>
        public static bool Record(string path)
        {
#if QS_ON
            return Client.Record(path);
#else
            return false;
#endif
        }

        /// <summary>Streams to the app whenever it listens. False if QUARTERSTEP_PORT is set but is not a port.</summary>
        public static bool Connect()
        {
#if QS_ON
            return Client.Connect();
#else
            return false;
#endif
        }

        /// <summary>Keeps the last seconds in memory, as far as the buffer holds them.</summary>
        public static bool KeepLast(double seconds)
        {
#if QS_ON
            return Client.KeepLast(seconds);
#else
            return false;
#endif
        }

        /// <summary>Writes what is kept, and the frame so far. False if nothing is being kept, or on an error.</summary>
        public static bool Save(string path)
        {
#if QS_ON
            return Client.Save(path);
#else
            return false;
#endif
        }

        /// <summary>Waits until the file has every finished frame. False if a write has failed.</summary>
        public static bool Flush()
        {
#if QS_ON
            return Client.Flush();
#else
            return true;
#endif
        }

        /// <summary>Finishes the last frame, stops, and forgets the sliders and meshes. False if a write failed.</summary>
        public static bool Close()
        {
#if QS_ON
            return Client.Close();
#else
            return true;
#endif
        }

        /// <summary>The size of each buffer that is made after this: 64 MB, unless you choose from 4 KB to 1 GB.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Buffer(int bytes)
        {
#if QS_ON
            Client.BufferBytes = Math.Max(4096, Math.Min(bytes, 1 << 30));
#endif
        }

#if QS_ON
        /// <summary>Whether this frame goes anywhere. Test it before work that is only for Quarterstep.</summary>
        public static bool Listening => Client.Capturing != null;

        /// <summary>How many frames were lost, in whole or in part, since the client was opened.</summary>
        public static long Dropped => Interlocked.Read(ref Client.Dropped);
#else
        /// <summary>Whether this frame goes anywhere, which in this build it never does.</summary>
        public static bool Listening => false;

        /// <summary>How many frames were lost, which in this build none is.</summary>
        public static long Dropped => 0;
#endif

        // ---- The game. Say these before the first frame or level; they outlast Close. ----

        /// <summary>The name that the app shows.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Title(string title)
        {
#if QS_ON
            Client.Title = title;
#endif
        }

        /// <summary>
        /// The game's axes that become glTF's X, Y and Z, the axis that an unturned actor faces along, and the metres in
        /// a unit. In Unity they start as Unity's, and elsewhere as glTF's. False if they make no sense.
        /// </summary>
        public static bool Axes(QsAxis x, QsAxis y, QsAxis z, QsAxis forward, double metres)
        {
#if QS_ON
            var axes = new GameAxes(x, y, z, forward, metres);
            if (!axes.MakeSense()) return false;
            Client.Axes = axes;
            return true;
#else
            return false;
#endif
        }

        // ---- Things that are said once, after opening ----

        /// <summary>
        /// Three indices make a triangle, whose front is the side that (b - a) x (c - a) points to. Gives an id, or 0 if
        /// the mesh is broken or too large.
        /// </summary>
        public static int Mesh(QsVector[] points, int[] triangles)
        {
#if QS_ON
            return Client.Open?.Book.AddMesh(points, triangles) ?? 0;
#else
            return 0;
#endif
        }

#if UNITY_5_3_OR_NEWER
        /// <summary>The same for one of Unity's meshes, which must be readable. Call it on the main thread.</summary>
        public static int Mesh(UnityEngine.Mesh mesh)
        {
#if QS_ON
            if (Client.Open == null || mesh == null || !mesh.isReadable) return 0;
            return Mesh(Array.ConvertAll(mesh.vertices, point => (QsVector)point), mesh.triangles);
#else
            return 0;
#endif
        }
#endif

        /// <summary>Adds a mesh to the level, as the object of that name.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Level(int mesh, string name, QsPlacement placement)
        {
#if QS_ON
            Client.Open?.Book.AddLevel(mesh, name, placement);
#endif
        }

        /// <summary>The unit of every actor's channel of that name, such as "m/s".</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Unit(string channel, string unit)
        {
#if QS_ON
            Client.Open?.Book.AddUnit(channel, unit);
#endif
        }

        // ---- Frames and sliders ----

        /// <summary>Finishes the frame before, with any stages that are still open, and starts one at this time.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Frame(double seconds)
        {
#if QS_ON
            Client.Open?.StartFrame(seconds);
#endif
        }

        /// <summary>Gives <paramref name="initial"/> until the app moves the slider. A value changes only in Frame.</summary>
        public static float Tune(string key, float initial, float least, float greatest, string doc = null)
        {
#if QS_ON
            return (float)(Client.Open?.Book.Tune(key, doc, SliderKind.Number, initial, least, greatest) ?? initial);
#else
            return initial;
#endif
        }

        /// <summary>The same for a whole number.</summary>
        public static int TuneInt(string key, int initial, int least, int greatest, string doc = null)
        {
#if QS_ON
            return (int)(Client.Open?.Book.Tune(key, doc, SliderKind.Whole, initial, least, greatest) ?? initial);
#else
            return initial;
#endif
        }

        /// <summary>The same for a switch.</summary>
        public static bool TuneBool(string key, bool initial, string doc = null)
        {
#if QS_ON
            double number = initial ? 1 : 0;
            return (Client.Open?.Book.Tune(key, doc, SliderKind.Switch, number, 0, 1) ?? number) > 0;
#else
            return initial;
#endif
        }

        // ---- Actors and their channels ----

        /// <summary>Whose this thread's calls are, until it names another.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Actor(string name)
        {
#if QS_ON
            Pen.Of(Client.Open)?.SetActor(name);
#endif
        }

        /// <summary>Where the actor is.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Position(QsVector position)
        {
#if QS_ON
            Pen.Start(Tag.Position)?.Name(null).Precise(position).End();
#endif
        }

        /// <summary>How the actor is turned.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Rotation(QsRotation rotation)
        {
#if QS_ON
            Pen.Start(Tag.Rotation)?.Rotation(rotation).End();
#endif
        }

        /// <summary>Tells the detectors that the actor's jump on this frame is on purpose.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Teleported()
        {
            Number("teleported", 1);
        }

        /// <summary>A channel of numbers.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Number(string name, double value)
        {
#if QS_ON
            Pen.Start(Tag.Number)?.Name(name).Number(value).End();
#endif
        }

        /// <summary>A channel of vectors.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Vector(string name, QsVector value)
        {
#if QS_ON
            Pen.Start(Tag.Vector)?.Name(name).Vector(value).End();
#endif
        }

        /// <summary>A position other than the actor's own, such as its target's.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Place(string name, QsVector place)
        {
#if QS_ON
            Pen.Start(Tag.Position)?.Name(name).Precise(place).End();
#endif
        }

        /// <summary>A channel of states.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void State(string name, string state)
        {
#if QS_ON
            Pen.Start(Tag.State)?.Name(name).Name(state).End();
#endif
        }

        // ---- Steps: how the frame was worked out ----

        /// <summary>Opens a stage, which holds this thread's steps, values and shapes up to its Pop.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Push(string label)
        {
#if QS_ON
            Pen.Start(Tag.Push)?.Name(label).End();
#endif
        }

        /// <summary>Closes the innermost stage.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Pop()
        {
#if QS_ON
            Pen.Start(Tag.Pop)?.End();
#endif
        }

        /// <summary>A value of the open stage.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Value(string name, double value)
        {
#if QS_ON
            Pen.Start(Tag.Value)?.Name(name).Number(value).End();
#endif
        }

        /// <summary>The same, for a vector.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Value(string name, QsVector value)
        {
#if QS_ON
            Pen.Start(Tag.VectorValue)?.Name(name).Vector(value).End();
#endif
        }

        /// <summary>The same, for words.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Value(string name, string text)
        {
#if QS_ON
            Pen.Start(Tag.TextValue)?.Name(name).Text(text).End();
#endif
        }

        /// <summary>How the open stage came out.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Summary(QsColour colour, string text)
        {
#if QS_ON
            Pen.Start(Tag.Summary)?.Choice((int)colour, (int)QsColour.Pink).Text(text).End();
#endif
        }

        /// <summary>A ray that hit nothing, or a sweep if the radius is over 0.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Cast(string label, QsVector from, QsVector to, double radius)
        {
#if QS_ON
            Pen.Start(Tag.Cast)?.Name(label).Name(null).Vector(from).Vector(to).Number(radius)
                .Choice(0, 1).Vector(new QsVector()).Vector(new QsVector()).End();
#endif
        }

        /// <summary>One that hit the object of that name.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Cast(
            string label, QsVector from, QsVector to, double radius, string hit, QsVector point, QsVector normal)
        {
#if QS_ON
            Pen.Start(Tag.Cast)?.Name(label).Name(hit).Vector(from).Vector(to).Number(radius)
                .Choice(1, 1).Vector(point).Vector(normal).End();
#endif
        }

        /// <summary>A log line.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Log(QsLevel level, string text)
        {
#if QS_ON
            Pen.Start(Tag.Log)?.Choice((int)level, (int)QsLevel.Error).Text(text).End();
#endif
        }

        // ---- Shapes, which last one frame ----

        /// <summary>For this thread's shapes, until it is changed.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Colour(QsColour colour)
        {
#if QS_ON
            Pen.Of(Client.Open)?.SetColour(colour);
#endif
        }

        /// <summary>Likewise. A solid sphere, capsule, box or mesh is lit, and is part of the actor's figure.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Solid(bool solid)
        {
#if QS_ON
            Pen.Of(Client.Open)?.SetSolid(solid);
#endif
        }

        /// <summary>A dot.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Point(QsVector at)
        {
#if QS_ON
            Pen.Start(Tag.Point)?.Vector(at).End();
#endif
        }

        /// <summary>A line between two places.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Line(QsVector from, QsVector to)
        {
#if QS_ON
            Pen.Start(Tag.Line)?.Vector(from).Vector(to).End();
#endif
        }

        /// <summary>A vector, drawn from a place.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Arrow(QsVector from, QsVector along)
        {
#if QS_ON
            Pen.Start(Tag.Arrow)?.Vector(from).Vector(along).End();
#endif
        }

        /// <summary>A sphere.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Sphere(QsVector centre, double radius)
        {
#if QS_ON
            Pen.Start(Tag.Sphere)?.Vector(centre).Number(radius).End();
#endif
        }

        /// <summary>A capsule, by the two ends of its axis.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Capsule(QsVector a, QsVector b, double radius)
        {
#if QS_ON
            Pen.Start(Tag.Capsule)?.Vector(a).Vector(b).Number(radius).End();
#endif
        }

        /// <summary>A box, turned about its centre.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Box(QsVector centre, QsVector halfSize, QsRotation rotation)
        {
#if QS_ON
            Pen.Start(Tag.Box)?.Vector(centre).Rotation(rotation).Vector(halfSize).End();
#endif
        }

        /// <summary>Words at a place.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void Label(QsVector at, string text)
        {
#if QS_ON
            Pen.Start(Tag.Label)?.Vector(at).Text(text).End();
#endif
        }

        /// <summary>A mesh that is not part of the level, such as a lift.</summary>
        [Conditional(Editor), Conditional(Development), Conditional(Asked)]
        public static void ShowMesh(int mesh, QsPlacement placement)
        {
#if QS_ON
            Pen.Start(Tag.ShowMesh)?.Mesh(mesh)
                .Vector(placement.X).Vector(placement.Y).Vector(placement.Z).Vector(placement.Origin).End();
#endif
        }
    }
}

#if QS_ON
namespace Quarterstep.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.IO;
    using System.Net;
    using System.Net.Sockets;
    using System.Runtime.InteropServices;
    using System.Text;
    using System.Threading;

    // ==== The implementation ====
    //
    // Each thread's Pen writes its records to a lane of its own. Frame joins the lanes into one frame, and copies it to the
    // ring buffer of each Sink: the file, the link and the kept seconds. The file and the link each have a thread that
    // empties their ring.
    //
    // The records that a stream cannot do without (names, meshes, sliders) go to the Book, which only grows. A sink sends
    // what is new in the book ahead of its frames, and all of it to a new listener.
    //
    // Locks are taken in this order: Client's, the session, a pen, the book. Only the first is held during I/O.

    enum Tag : byte
    {
        Game = 1, Text, Mesh, Level, Tune, Unit, Frame,
        Section = 16, Actor, Position, Rotation, Number, Vector, State,
        Push = 32, Pop, Value, VectorValue, TextValue, Summary, Cast, Log,
        Style = 48, Point, Line, Arrow, Sphere, Capsule, Box, Label, ShowMesh,
        Tuned = 64, Dropped,
        Set = 128,
    }

    enum SliderKind : byte { Number, Whole, Switch }

    /// <summary>Opens and closes the session and its sinks.</summary>
    static class Client
    {
        internal static volatile Session Open;
        /// <summary>The open session, on a frame that goes somewhere.</summary>
        internal static volatile Session Capturing;
        internal static long Dropped;
        internal static volatile int BufferBytes = 64 << 20;
        internal static volatile string Title;
#if UNITY_5_3_OR_NEWER
        internal static volatile GameAxes Axes = new GameAxes(QsAxis.MinusX, QsAxis.Y, QsAxis.Z, QsAxis.Z, 1);
#else
        internal static volatile GameAxes Axes = new GameAxes(QsAxis.X, QsAxis.Y, QsAxis.Z, QsAxis.MinusZ, 1);
#endif
        static readonly object Control = new object();
        static bool hooked;

#if UNITY_5_3_OR_NEWER
        // Play mode may start and end without a domain reload, which leaves statics as they were.
        [UnityEngine.RuntimeInitializeOnLoadMethod(UnityEngine.RuntimeInitializeLoadType.SubsystemRegistration)]
        static void StartPlaying()
        {
            Close();
            UnityEngine.Application.quitting -= StopPlaying;
            UnityEngine.Application.quitting += StopPlaying;
        }

        static void StopPlaying() => Close();
#endif

        static Session OpenSession()
        {
            if (!hooked)
            {
                // A reload of scripts would otherwise abort our threads in the middle of a frame.
                AppDomain.CurrentDomain.DomainUnload += (sender, arguments) => Close();
                AppDomain.CurrentDomain.ProcessExit += (sender, arguments) => Close();
                hooked = true;
            }
            if (Open != null) return Open;
            Interlocked.Exchange(ref Dropped, 0);
            Open = new Session();
            return Open;
        }

        // Whatever goes wrong, from a bad path to a platform with no threads, the game goes on.
        static bool Attempt(Func<bool> action)
        {
            try
            {
                lock (Control) return action();
            }
            catch (Exception error) when (!(error is ThreadAbortException))
            {
                return false;
            }
        }

        static FileStream Create(string path) =>
            new FileStream(path, FileMode.Create, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete, 1);

        internal static bool Record(string path) => Attempt(() =>
        {
            if (path == null) return false;
            Open?.Stop(Session.ToFile);
            var ring = new Ring(BufferBytes);
            FileStream file = Create(path);
            Session session = OpenSession();
            session.Start(Session.ToFile, new FileSink(session, ring, file));
            return true;
        });

        internal static bool Connect() => Attempt(() =>
        {
            if (Open?.Sinks[Session.ToLink] != null) return true;
            string setting = Environment.GetEnvironmentVariable("QUARTERSTEP_PORT");
            int port = string.IsNullOrEmpty(setting) ? 47611 : int.Parse(setting, CultureInfo.InvariantCulture);
            if (port < 1 || port > 65535) return false;
            Session session = OpenSession();
            session.Start(Session.ToLink, new LinkSink(session, new Ring(BufferBytes), port));
            return true;
        });

        internal static bool KeepLast(double seconds) => Attempt(() =>
        {
            if (!(seconds > 0)) return false;
            Session session = OpenSession();
            var memory = (MemorySink)session.Sinks[Session.ToMemory];
            if (memory == null) session.Start(Session.ToMemory, new MemorySink(new Ring(BufferBytes), seconds));
            else lock (session) memory.Seconds = seconds;
            return true;
        });

        internal static bool Save(string path) => Attempt(() =>
        {
            Ring kept = Open?.CopyKept();
            if (kept == null) return false;
            var sink = new FileSink(Open, kept, Create(path)) { Stopping = true };
            sink.Run();
            return !sink.Failed;
        });

        internal static bool Flush() => Attempt(() =>
        {
            var file = (FileSink)Open?.Sinks[Session.ToFile];
            return file == null || file.Flush();
        });

        internal static bool Close() => Attempt(() =>
        {
            Session session = Open;
            Open = null;
            return session?.Close() ?? true;
        });
    }

    sealed class GameAxes
    {
        internal readonly QsAxis[] Axes;
        internal readonly double Metres;

        internal GameAxes(QsAxis x, QsAxis y, QsAxis z, QsAxis forward, double metres)
        {
            Axes = new[] { x, y, z, forward };
            Metres = metres;
        }

        internal bool MakeSense()
        {
            if (!Array.TrueForAll(Axes, axis => Enum.IsDefined(typeof(QsAxis), axis))) return false;
            int[] plain = Array.ConvertAll(Axes, axis => Math.Abs((int)axis));
            if (plain[0] == plain[1] || plain[1] == plain[2] || plain[2] == plain[0]) return false;
            return Bytes.IsFinite(Metres) && Metres > 0;
        }
    }

    /// <summary>A growing run of little-endian bytes.</summary>
    sealed class Bytes
    {
        internal const int NameLimit = 255;
        internal const int TextLimit = 4000;

        internal byte[] Data = new byte[256];
        internal int Count;

        [StructLayout(LayoutKind.Explicit)]
        struct FloatBits
        {
            [FieldOffset(0)] internal float Value;
            [FieldOffset(0)] internal int Bits;
        }

        internal static bool IsFinite(double value) => !double.IsNaN(value) && !double.IsInfinity(value);

        internal static bool IsFinite(QsVector v) => IsFinite((float)v.X) && IsFinite((float)v.Y) && IsFinite((float)v.Z);

        /// <summary>How many of a text's chars fit in so many bytes of UTF-8, without splitting a character.</summary>
        static int Fitting(string text, int limit)
        {
            if (text.Length <= limit / 3) return text.Length;
            int chars = 0;
            while (chars < text.Length)
            {
                bool pair = char.IsSurrogatePair(text, chars);
                char first = text[chars];
                limit -= pair ? 4 : first < 0x80 ? 1 : first < 0x800 ? 2 : 3;
                if (limit < 0) break;
                chars += pair ? 2 : 1;
            }
            return chars;
        }

        internal static string Cut(string name) => name.Substring(0, Fitting(name, NameLimit));

        internal void Reserve(int more)
        {
            if (Count + more > Data.Length) Array.Resize(ref Data, Count + more + Count / 2);
        }

        internal Bytes Byte(int value)
        {
            Reserve(1);
            Data[Count++] = unchecked((byte)value);
            return this;
        }

        internal Bytes Int(int value)
        {
            Reserve(4);
            byte[] data = Data;
            int at = Count;
            data[at] = unchecked((byte)value);
            data[at + 1] = unchecked((byte)(value >> 8));
            data[at + 2] = unchecked((byte)(value >> 16));
            data[at + 3] = unchecked((byte)(value >> 24));
            Count = at + 4;
            return this;
        }

        internal Bytes Float(double value) => Int(new FloatBits { Value = (float)value }.Bits);

        internal Bytes Double(double value)
        {
            long bits = BitConverter.DoubleToInt64Bits(value);
            return Int(unchecked((int)bits)).Int((int)(bits >> 32));
        }

        internal Bytes Vector(QsVector v) => Float(v.X).Float(v.Y).Float(v.Z);

        internal Bytes Precise(QsVector v) => Double(v.X).Double(v.Y).Double(v.Z);

        internal Bytes Text(string text, int limit)
        {
            if (text == null) return this;
            int chars = Fitting(text, limit);
            Reserve(3 * chars);
            Count += Encoding.UTF8.GetBytes(text, 0, chars, Data, Count);
            return this;
        }

        internal Bytes Append(Bytes other)
        {
            Reserve(other.Count);
            Buffer.BlockCopy(other.Data, 0, Data, Count, other.Count);
            Count += other.Count;
            return this;
        }

        internal Bytes Head(Tag tag, int length) =>
            length < 255 ? Byte((int)tag).Byte(length) : Byte((int)tag).Byte(255).Int(length);

        internal Bytes Record(Tag tag, Bytes body) => Head(tag, body.Count).Append(body);

        internal Bytes Clear()
        {
            Count = 0;
            return this;
        }
    }

    sealed class Slider
    {
        internal int Key;
        internal SliderKind Kind;
        internal double Initial, Least, Greatest, Value;
        /// <summary>The app's value, which waits for the next frame.</summary>
        internal double? Wanted;
        internal bool Moved;
    }

    /// <summary>The records between frames. Each method takes its lock.</summary>
    sealed class Book
    {
        internal const int MostSliders = 1000;
        const int MostNames = 65536;
        const int MostMeshes = 1000000;
        const int MeshLimit = 60000000;
        const int LevelLimit = 256 << 20;

        readonly Bytes records = new Bytes();
        readonly Dictionary<string, int> names = new Dictionary<string, int>(StringComparer.Ordinal);
        readonly Dictionary<int, Slider> slidersByKey = new Dictionary<int, Slider>();
        readonly Dictionary<int, bool> withUnit = new Dictionary<int, bool>();
        readonly List<Slider> sliders = new List<Slider>();
        int meshes;
        int levelBytes;
        int lost;
        bool gameTold;

        /// <summary>Finds or makes a name's id, or gives -1 if there is no room.</summary>
        internal int Intern(string name)
        {
            if (string.IsNullOrEmpty(name)) return 0;
            name = Bytes.Cut(name);
            lock (this)
            {
                if (names.TryGetValue(name, out int id)) return id;
                if (names.Count == MostNames) return -1;
                id = names.Count + 1;
                names.Add(name, id);
                records.Head(Tag.Text, 4 + Encoding.UTF8.GetByteCount(name)).Int(id).Text(name, Bytes.NameLimit);
                return id;
            }
        }

        /// <summary>Put off until the first level or frame, so that the axes can be set before or after opening.</summary>
        internal void TellGame()
        {
            lock (this)
            {
                if (gameTold) return;
                GameAxes game = Client.Axes;
                var body = new Bytes();
                foreach (QsAxis axis in game.Axes) body.Byte((int)axis);
                records.Record(Tag.Game, body.Double(game.Metres).Text(Client.Title, Bytes.NameLimit));
                gameTold = true;
            }
        }

        static Bytes MeshBody(QsVector[] points, int[] triangles)
        {
            if (points == null || triangles == null || triangles.Length == 0 || triangles.Length % 3 != 0) return null;
            long size = 12L * points.Length + 4L * triangles.Length;
            if (size > MeshLimit) return null;
            var body = new Bytes();
            body.Reserve(8 + (int)size);
            body.Int(points.Length).Int(triangles.Length / 3);
            foreach (QsVector point in points)
            {
                if (!Bytes.IsFinite(point)) return null;
                body.Vector(point);
            }
            foreach (int index in triangles)
            {
                if (index < 0 || index >= points.Length) return null;
                body.Int(index);
            }
            return body;
        }

        internal int AddMesh(QsVector[] points, int[] triangles)
        {
            Bytes body = MeshBody(points, triangles);
            lock (this)
            {
                if (body == null || meshes == MostMeshes || levelBytes + body.Count > LevelLimit)
                {
                    lost++;
                    return 0;
                }
                levelBytes += body.Count;
                records.Head(Tag.Mesh, 4 + body.Count).Int(++meshes).Append(body);
                return meshes;
            }
        }

        internal bool HasMesh(int mesh)
        {
            lock (this) return mesh >= 1 && mesh <= meshes;
        }

        internal void AddLevel(int mesh, string name, QsPlacement at)
        {
            const int size = 68;
            bool sound = Bytes.IsFinite(at.X) && Bytes.IsFinite(at.Y) && Bytes.IsFinite(at.Z) && Bytes.IsFinite(at.Origin);
            lock (this)
            {
                if (!sound || !HasMesh(mesh) || levelBytes + size > LevelLimit)
                {
                    lost++;
                    return;
                }
                levelBytes += size;
                TellGame();
                int id = Math.Max(Intern(name), 0); // It is still worth having without its name.
                records.Head(Tag.Level, size).Int(mesh).Int(id).Vector(at.X).Vector(at.Y).Vector(at.Z).Precise(at.Origin);
            }
        }

        internal void AddUnit(string channel, string unit)
        {
            lock (this)
            {
                int channelId = Intern(channel);
                int unitId = Intern(unit);
                if (channelId < 0 || unitId < 0 || withUnit.ContainsKey(channelId)) return;
                withUnit.Add(channelId, true);
                records.Head(Tag.Unit, 8).Int(channelId).Int(unitId);
            }
        }

        /// <summary>0.1f arrives as 0.10000000149, which nobody wants to read in a preset.</summary>
        static double AsTyped(double value) =>
            double.Parse(((float)value).ToString("R", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture);

        void Declare(int key, string doc, SliderKind kind, double initial, double least, double greatest)
        {
            if (sliders.Count == MostSliders || !Bytes.IsFinite(initial)) return;

            // A range that is endless, backwards or without the default is mended.
            if (!Bytes.IsFinite(least)) least = float.MinValue;
            if (!Bytes.IsFinite(greatest)) greatest = float.MaxValue;
            if (kind == SliderKind.Number)
            {
                initial = AsTyped(initial);
                least = AsTyped(least);
                greatest = AsTyped(greatest);
            }
            var slider = new Slider { Key = key, Kind = kind, Initial = initial, Value = initial };
            slider.Least = Math.Min(initial, Math.Min(least, greatest));
            slider.Greatest = Math.Max(initial, Math.Max(least, greatest));
            sliders.Add(slider);
            slidersByKey.Add(key, slider);

            int docId = Math.Max(Intern(doc), 0);
            records.Head(Tag.Tune, 33).Int(key).Int(docId).Byte((int)kind);
            records.Double(initial).Double(slider.Least).Double(slider.Greatest);
        }

        internal double Tune(string key, string doc, SliderKind kind, double initial, double least, double greatest)
        {
            lock (this)
            {
                int id = Intern(key);
                if (id <= 0) return initial;
                if (slidersByKey.TryGetValue(id, out Slider slider)) return slider.Moved ? slider.Value : initial;
                Declare(id, doc, kind, initial, least, greatest);
                return initial;
            }
        }

        internal void Ask(string key, double value)
        {
            if (!Bytes.IsFinite(value)) return;
            lock (this)
            {
                if (!names.TryGetValue(key, out int id) || !slidersByKey.TryGetValue(id, out Slider slider)) return;
                if (slider.Kind != SliderKind.Number) value = Math.Round(value, MidpointRounding.AwayFromZero);
                slider.Wanted = Math.Max(slider.Least, Math.Min(value, slider.Greatest));
            }
        }

        internal void MoveSliders()
        {
            lock (this)
            {
                foreach (Slider slider in sliders)
                {
                    if (slider.Wanted == null) continue;
                    slider.Value = slider.Wanted.Value;
                    slider.Wanted = null;
                    slider.Moved = true;
                }
            }
        }

        /// <summary>A TUNED for each value that differs from what was told, or when restating, from its default.</summary>
        internal void ListTuned(double?[] told, bool restate, Bytes tuned)
        {
            tuned.Clear();
            lock (this)
            {
                for (int i = 0; i < sliders.Count; i++)
                {
                    Slider slider = sliders[i];
                    bool changed = slider.Value != (told[i] ?? slider.Initial);
                    if (changed || (restate && slider.Value != slider.Initial))
                    {
                        tuned.Head(Tag.Tuned, 12).Int(slider.Key).Double(slider.Value);
                    }
                }
            }
        }

        internal void NoteTold(double?[] told)
        {
            lock (this)
            {
                for (int i = 0; i < sliders.Count; i++) told[i] = sliders[i].Value;
            }
        }

        /// <summary>The meshes and levels that were refused since it was last asked.</summary>
        internal int TakeLost()
        {
            lock (this)
            {
                int count = lost;
                lost = 0;
                return count;
            }
        }

        /// <summary>The book so far. Those bytes never change, so they can be read with no lock.</summary>
        internal ArraySegment<byte> SoFar()
        {
            lock (this) return new ArraySegment<byte>(records.Data, 0, records.Count);
        }
    }

    /// <summary>One thread's actor and style, the record that it is writing, and its lane in the open frame.</summary>
    sealed class Pen
    {
        /// <summary>A lane takes this much of the frame's allowance at a time.</summary>
        const int Grant = 16 << 10;
        const int LargestRecord = Bytes.TextLimit + 96;

        [ThreadStatic] static Pen current;

        // Under the pen's lock.
        internal readonly Bytes Lane = new Bytes();
        internal int Records;
        internal int Lost;
        bool joined;
        bool full;
        int granted;

        // The thread's own.
        readonly Session session;
        readonly Bytes body = new Bytes();
        Tag tag;
        bool broken;
        string actor;
        QsColour colour;
        bool solid;
        bool actorDue;
        bool styleDue;

        Pen(Session session)
        {
            this.session = session;
        }

        internal static Pen Of(Session session)
        {
            if (session == null) return null;
            Pen pen = current;
            if (pen != null && pen.session == session) return pen;
            current = new Pen(session);
            return current;
        }

        internal static Pen Start(Tag tag)
        {
            Session session = Client.Capturing;
            if (session == null) return null;
            Pen pen = Of(session);
            pen.tag = tag;
            pen.broken = false;
            pen.body.Clear();
            return pen;
        }

        internal void SetActor(string name)
        {
            actor = name;
            actorDue = true;
        }

        internal void SetColour(QsColour value)
        {
            if (value < 0 || value > QsColour.Pink) value = QsColour.Usual;
            styleDue |= value != colour;
            colour = value;
        }

        internal void SetSolid(bool value)
        {
            styleDue |= value != solid;
            solid = value;
        }

        internal Pen Name(string name)
        {
            int id = session.Book.Intern(name);
            // A stage goes on without its label, so that its pop still pairs up.
            broken |= id < 0 && tag != Tag.Push;
            body.Int(Math.Max(id, 0));
            return this;
        }

        internal Pen Mesh(int mesh)
        {
            broken |= !session.Book.HasMesh(mesh);
            body.Int(mesh);
            return this;
        }

        internal Pen Choice(int value, int last)
        {
            body.Byte(value >= 0 && value <= last ? value : 0);
            return this;
        }

        internal Pen Number(double value)
        {
            body.Float(value);
            return this;
        }

        internal Pen Vector(QsVector value)
        {
            body.Vector(value);
            return this;
        }

        internal Pen Precise(QsVector value)
        {
            body.Precise(value);
            return this;
        }

        internal Pen Rotation(QsRotation value) => Number(value.X).Number(value.Y).Number(value.Z).Number(value.W);

        internal Pen Text(string text)
        {
            body.Text(text, Bytes.TextLimit);
            return this;
        }

        internal void End()
        {
            lock (this)
            {
                if (joined)
                {
                    Commit();
                    return;
                }
            }

            // Its first record of the frame joins it. The session knows a pen for no longer than that
            // frame, so a thread that ends leaves nothing behind.
            lock (session)
            {
                if (!session.Join(this)) return;
                lock (this)
                {
                    joined = true;
                    actorDue = !string.IsNullOrEmpty(actor);
                    styleDue = colour != QsColour.Usual || solid;
                    Commit();
                }
            }
        }

        void Commit()
        {
            if (Append()) Records++;
            else Lost++;
        }

        bool Append()
        {
            // Once one record does not fit, none is taken, or stages would not pair up.
            if (!full && Lane.Count + LargestRecord > granted)
            {
                full = !session.Allow(Grant);
                granted += Grant;
            }
            if (full || broken) return false;

            // An actor is named only ahead of a record, so it is not in a frame in which it does nothing.
            if (actorDue)
            {
                int id = session.Book.Intern(actor);
                if (id < 0 && tag != Tag.Push && tag != Tag.Pop) return false;
                if (id >= 0) Lane.Head(Tag.Actor, 4).Int(id);
                actorDue = id < 0;
            }
            if (styleDue) Lane.Head(Tag.Style, 2).Byte((int)colour).Byte(solid ? 1 : 0);
            styleDue = false;
            Lane.Record(tag, body);
            return true;
        }

        /// <summary>Empties the lane once its frame has it. Needs the pen's lock.</summary>
        internal void Leave()
        {
            Lane.Clear();
            Records = 0;
            Lost = 0;
            joined = false;
            full = false;
            granted = 0;
        }
    }

    /// <summary>What the lanes held.</summary>
    sealed class Contents
    {
        internal readonly Bytes Body = new Bytes();
        internal double Seconds;
        internal int Records;
        internal int Lost;
    }

    /// <summary>All that lasts from opening to closing. Its lock guards the frame and the sinks' rings.</summary>
    sealed class Session
    {
        internal const int ToFile = 0;
        internal const int ToLink = 1;
        internal const int ToMemory = 2;
        const int FrameLimit = 16 << 20;
        const int MostLanes = 256;

        internal readonly Book Book = new Book();
        internal readonly Sink[] Sinks = new Sink[3];
        readonly List<Pen> lanes = new List<Pen>();
        readonly Contents frame = new Contents();
        int allowed;
        int turnedAway;
        bool capturing;
        bool closed;

        internal bool Allow(int bytes) => Interlocked.Add(ref allowed, bytes) <= FrameLimit;

        /// <summary>Needs the lock.</summary>
        internal bool Join(Pen pen)
        {
            if (!capturing) return false;
            if (lanes.Count == MostLanes)
            {
                turnedAway++;
                return false;
            }
            lanes.Add(pen);
            return true;
        }

        void Gather(bool finishing)
        {
            frame.Body.Clear();
            frame.Records = 0;
            frame.Lost = turnedAway;
            for (int i = 0; i < lanes.Count; i++)
            {
                Pen pen = lanes[i];
                lock (pen)
                {
                    if (i > 0) frame.Body.Head(Tag.Section, 0);
                    frame.Body.Append(pen.Lane);
                    frame.Records += pen.Records;
                    frame.Lost += pen.Lost;
                    if (finishing) pen.Leave();
                }
            }
            Book.TellGame();
        }

        void FinishFrame(bool last)
        {
            if (!capturing) return;
            Gather(true);
            lanes.Clear();
            turnedAway = 0;
            Interlocked.Exchange(ref allowed, 0);
            frame.Lost += Book.TakeLost();

            bool whole = frame.Lost == 0;
            foreach (Sink sink in Sinks)
            {
                if (sink != null && sink.Accepting && !sink.Deliver(frame, Book, last)) whole = false;
            }
            if (!whole) Interlocked.Increment(ref Client.Dropped);
        }

        internal void StartFrame(double seconds)
        {
            lock (this)
            {
                if (closed) return;
                FinishFrame(false);
                if (Bytes.IsFinite(seconds)) frame.Seconds = seconds;
                Book.MoveSliders();
                capturing = false;
                foreach (Sink sink in Sinks) capturing |= sink != null && sink.Accepting;
                Client.Capturing = capturing ? this : null;
            }
        }

        /// <summary>The kept frames and the open one, copied so that the game can go on while they are written.</summary>
        internal Ring CopyKept()
        {
            lock (this)
            {
                var memory = (MemorySink)Sinks[ToMemory];
                if (memory == null) return null;
                if (capturing) Gather(false);
                return memory.CopyWith(capturing ? frame : null, Book);
            }
        }

        internal void Start(int place, Sink sink)
        {
            lock (this)
            {
                sink.Accept(true);
                sink.Start();
                Sinks[place] = sink;
            }
        }

        /// <summary>Lets a sink's thread send what it holds. False if a write failed.</summary>
        internal bool Stop(int place)
        {
            Sink sink;
            lock (this)
            {
                sink = Sinks[place];
                Sinks[place] = null;
            }
            return sink?.Stop() ?? true;
        }

        internal bool Close()
        {
            lock (this)
            {
                FinishFrame(true);
                closed = true;
                capturing = false;
                Client.Capturing = null;
            }
            bool written = true;
            for (int place = 0; place < Sinks.Length; place++) written &= Stop(place);
            return written;
        }
    }

    sealed class Ring
    {
        internal readonly byte[] Data;
        internal int Start;
        internal int Used;
        /// <summary>All the bytes that have ever left it.</summary>
        internal long Popped;

        internal Ring(int size)
        {
            Data = new byte[size];
        }

        internal int Room => Data.Length - Used;

        internal void Push(Bytes bytes)
        {
            int end = (Start + Used) % Data.Length;
            int first = Math.Min(bytes.Count, Data.Length - end);
            Buffer.BlockCopy(bytes.Data, 0, Data, end, first);
            Buffer.BlockCopy(bytes.Data, first, Data, 0, bytes.Count - first);
            Used += bytes.Count;
        }

        internal void Peek(byte[] to, int count)
        {
            int first = Math.Min(count, Data.Length - Start);
            Buffer.BlockCopy(Data, Start, to, 0, first);
            Buffer.BlockCopy(Data, 0, to, first, count - first);
        }

        internal void Pop(int count)
        {
            Used -= count;
            Popped += count;
            // Starting over when it is empty leaves most of its pages untouched.
            Start = Used == 0 ? 0 : (Start + count) % Data.Length;
        }
    }

    /// <summary>Somewhere that frames go. All but Stop need the session's lock.</summary>
    abstract class Sink
    {
        /// <summary>The longest start of a frame. A ring saves this much for a last frame that only counts drops.</summary>
        protected const int HeadBytes = 24;

        protected readonly Ring Ring;
        protected readonly Bytes Tuned = new Bytes();
        protected readonly double?[] Told = new double?[Book.MostSliders];
        protected int LostFrames;
        readonly Bytes head = new Bytes();
        bool restate;

        protected Sink(Ring ring)
        {
            Ring = ring;
        }

        internal bool Accepting { get; private set; }

        protected virtual bool AlwaysRestates => false;

        internal virtual void Start() { }

        internal virtual bool Stop() => true;

        protected virtual void MakeRoom(int needed, double seconds) { }

        /// <summary>Starts its stream afresh, or with false, ends it.</summary>
        internal void Accept(bool accepting)
        {
            Accepting = accepting;
            LostFrames = 0;
            Ring.Pop(Ring.Used);
            Array.Clear(Told, 0, Told.Length);
        }

        void PushHead(Ring ring, int rest, double seconds, int lostRecords)
        {
            bool lossy = LostFrames > 0 || lostRecords > 0;
            head.Clear().Byte((int)Tag.Frame).Byte(255).Int(rest + (lossy ? 18 : 8)).Double(seconds);
            if (lossy) head.Head(Tag.Dropped, 8).Int(LostFrames).Int(lostRecords);
            ring.Push(head);
        }

        protected void PushFrame(Ring ring, Contents frame)
        {
            PushHead(ring, Tuned.Count + frame.Body.Count, frame.Seconds, frame.Lost);
            ring.Push(Tuned);
            ring.Push(frame.Body);
        }

        /// <summary>Takes the frame, or counts it as lost and gives false.</summary>
        internal bool Deliver(Contents frame, Book book, bool last)
        {
            book.ListTuned(Told, restate || AlwaysRestates, Tuned);
            int needed = 2 * HeadBytes + Tuned.Count + frame.Body.Count;
            if (needed <= Ring.Data.Length) MakeRoom(needed, frame.Seconds);
            bool fits = needed <= Ring.Room;
            if (fits)
            {
                PushFrame(Ring, frame);
                if (Tuned.Count > 0) book.NoteTold(Told);
                LostFrames = 0;
            }
            else if (last)
            {
                // No later frame will come to carry the count.
                PushHead(Ring, 0, frame.Seconds, frame.Records + frame.Lost);
            }
            else
            {
                LostFrames++;
            }
            restate = !fits;
            return fits;
        }
    }

    sealed class MemorySink : Sink
    {
        internal double Seconds;
        readonly byte[] oldest = new byte[14];
        // The two clocks count only time that went forward, since a game's may start again.
        double oldestClock;
        double newestClock;
        double newestSeconds;

        internal MemorySink(Ring ring, double seconds) : base(ring)
        {
            Seconds = seconds;
        }

        // Any kept frame may become the first.
        protected override bool AlwaysRestates => true;

        protected override void MakeRoom(int needed, double seconds)
        {
            newestClock += Math.Max(0, seconds - newestSeconds);
            newestSeconds = seconds;
            while (Ring.Used > 0)
            {
                if (newestClock - oldestClock <= Seconds + 1e-6 && needed <= Ring.Room) return;
                Ring.Peek(oldest, oldest.Length);
                double gone = BitConverter.ToDouble(oldest, 6);
                Ring.Pop(6 + BitConverter.ToInt32(oldest, 2));
                if (Ring.Used == 0) break;
                Ring.Peek(oldest, oldest.Length);
                oldestClock += Math.Max(0, BitConverter.ToDouble(oldest, 6) - gone);
            }
            oldestClock = 0;
            newestClock = 0;
        }

        internal Ring CopyWith(Contents open, Book book)
        {
            book.ListTuned(Told, true, Tuned);
            var copy = new Ring(Ring.Used + HeadBytes + Tuned.Count + (open?.Body.Count ?? 0));
            Ring.Peek(copy.Data, Ring.Used);
            copy.Used = Ring.Used;
            if (open != null) PushFrame(copy, open);
            return copy;
        }
    }

    /// <summary>A sink with a thread that empties its ring.</summary>
    abstract class StreamSink : Sink
    {
        /// <summary>Polling spares the game a system call in every frame.</summary>
        const int NapMs = 2;
        static readonly byte[] Opening = { (byte)'Q', (byte)'R', (byte)'E', (byte)'C', 1, 0, 0, 0 };

        internal volatile bool Stopping;
        internal volatile bool Failed;
        protected readonly Session Session;
        protected Thread Worker;

        protected StreamSink(Session session, Ring ring) : base(ring)
        {
            Session = session;
        }

        internal abstract void Run();

        /// <summary>Writes all of the bytes, or throws.</summary>
        protected abstract void Send(byte[] bytes, int start, int count);

        protected virtual void Hear() { }

        internal override void Start()
        {
            Worker = new Thread(Run) { IsBackground = true, Name = "Quarterstep" };
            Worker.Start();
        }

        internal override bool Stop()
        {
            Stopping = true;
            Worker.Join();
            return !Failed;
        }

        /// <summary>Sends one stream, until the sink is stopped.</summary>
        protected void SendStream()
        {
            Send(Opening, 0, Opening.Length);
            int bookSent = 0;
            while (true)
            {
                // The frames are counted first, so the book that goes ahead of them has all they name.
                bool stopping = Stopping;
                int start;
                int left;
                lock (Session)
                {
                    start = Ring.Start;
                    left = Ring.Used;
                }
                bool idle = left < 16 << 10;
                ArraySegment<byte> book = Session.Book.SoFar();
                if (book.Count > bookSent) Send(book.Array, bookSent, book.Count - bookSent);
                bookSent = book.Count;

                // Each piece that goes makes room for the game at once.
                while (left > 0)
                {
                    int count = Math.Min(Math.Min(left, 256 << 10), Ring.Data.Length - start);
                    Send(Ring.Data, start, count);
                    left -= count;
                    lock (Session)
                    {
                        Ring.Pop(count);
                        start = Ring.Start;
                    }
                }

                if (stopping) return;
                Hear();
                if (idle) Thread.Sleep(NapMs);
            }
        }
    }

    sealed class FileSink : StreamSink
    {
        readonly FileStream file;

        internal FileSink(Session session, Ring ring, FileStream file) : base(session, ring)
        {
            this.file = file;
        }

        protected override void Send(byte[] bytes, int start, int count)
        {
            file.Write(bytes, start, count);
            file.Flush();
        }

        internal override void Run()
        {
            try
            {
                using (file) SendStream();
            }
            catch (Exception)
            {
                Failed = true;
            }
            lock (Session) Accept(false);
        }

        internal bool Flush()
        {
            long goal;
            lock (Session) goal = Ring.Popped + Ring.Used;
            while (true)
            {
                lock (Session)
                {
                    if (Ring.Popped >= goal) return !Failed;
                }
                Thread.Sleep(1);
            }
        }
    }

    sealed class LinkSink : StreamSink
    {
        const int WaitMs = 20;
        const int PieceBytes = 16 << 10;

        readonly int port;
        readonly byte[] inbox = new byte[512];
        int inboxUsed;
        long inboxSkip;
        /// <summary>How long closing waits, in all, for an app that is behind.</summary>
        int patienceMs = 2000;
        volatile Socket peer;

        internal LinkSink(Session session, Ring ring, int port) : base(session, ring)
        {
            this.port = port;
        }

        internal override bool Stop()
        {
            // In case a system calls a socket writable with less room than a piece.
            Stopping = true;
            if (!Worker.Join(10000)) peer?.Close();
            return base.Stop();
        }

        internal override void Run()
        {
            // Frames are taken during the first try, so an app that is already there gets them all.
            for (bool first = true; first || !Stopping; first = false)
            {
                try
                {
                    using (peer = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp))
                    {
                        Dial();
                        if (!first) lock (Session) Accept(true);
                        SendStream();
                        HangUp();
                    }
                }
                catch (Exception)
                {
                    // The app is not there, or has gone.
                }
                lock (Session) Accept(false);
                for (int waited = 0; waited < 500 && !Stopping; waited += WaitMs) Thread.Sleep(WaitMs);
            }
        }

        void Dial()
        {
            inboxUsed = 0;
            inboxSkip = 0;
            peer.NoDelay = true;
            peer.SendBufferSize = 16 * PieceBytes;
            peer.Blocking = false;
            try
            {
                peer.Connect(new IPEndPoint(IPAddress.Loopback, port));
            }
            catch (SocketException error) when (
                error.SocketErrorCode == SocketError.WouldBlock || error.SocketErrorCode == SocketError.InProgress)
            {
                if (!peer.Poll(200000, SelectMode.SelectWrite)) throw;
                if ((int)peer.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.Error) != 0) throw;
                if (!peer.Connected) throw;
            }
            // With no listener, the system may pick the app's port for our end and join us to ourselves.
            if (((IPEndPoint)peer.LocalEndPoint).Port == port) throw new IOException();
        }

        // Closing with a SET unread would reset the connection, and lose the frames still on their way.
        void HangUp()
        {
            peer.Shutdown(SocketShutdown.Send);
            for (int waited = 0; waited < 250; waited += 10)
            {
                Hear();
                Thread.Sleep(10);
            }
        }

        protected override void Send(byte[] bytes, int start, int count)
        {
            while (count > 0)
            {
                // Mono's Send spins until all of it has gone, so it gets only what is sure to fit.
                if (peer.Poll(WaitMs * 1000, SelectMode.SelectWrite))
                {
                    int sent = peer.Send(bytes, start, Math.Min(count, PieceBytes), SocketFlags.None, out SocketError error);
                    if (error != SocketError.Success && error != SocketError.WouldBlock) throw new IOException();
                    start += Math.Max(sent, 0);
                    count -= Math.Max(sent, 0);
                    continue;
                }
                Hear();
                if (Stopping) patienceMs -= WaitMs;
                if (patienceMs <= 0) throw new IOException();
            }
        }

        /// <summary>Takes what the app has sent, and throws if it has gone.</summary>
        protected override void Hear()
        {
            for (int round = 0; round < 256 && peer.Poll(0, SelectMode.SelectRead); round++)
            {
                int count = peer.Receive(inbox, inboxUsed, inbox.Length - inboxUsed, SocketFlags.None);
                if (count <= 0) throw new IOException();
                inboxUsed += count;
                ReadInbox();
            }
        }

        /// <summary>Acts on the whole records in the inbox, and keeps the rest.</summary>
        void ReadInbox()
        {
            int at = 0;
            while (true)
            {
                int skipped = (int)Math.Min(inboxSkip, inboxUsed - at);
                inboxSkip -= skipped;
                at += skipped;

                int left = inboxUsed - at;
                if (left < 2) break;
                int head = inbox[at + 1] == 255 ? 6 : 2;
                if (left < head) break;
                long length = head == 6 ? BitConverter.ToUInt32(inbox, at + 2) : inbox[at + 1];
                if (inbox[at] == (byte)Tag.Set && length > 8 && length <= 8 + Bytes.NameLimit)
                {
                    if (left < head + length) break;
                    string key = Encoding.UTF8.GetString(inbox, at + head + 8, (int)length - 8);
                    Session.Book.Ask(key, BitConverter.ToDouble(inbox, at + head));
                }
                inboxSkip = head + length;
            }
            inboxUsed -= at;
            Buffer.BlockCopy(inbox, at, inbox, 0, inboxUsed);
        }
    }
}
#endif
