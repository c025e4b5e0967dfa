// The outline of as much of Unity as the client uses, so that its Unity branch can be type-checked.

#pragma warning disable 67, 1591 // It is only an outline, with nothing raised and nothing described.

namespace UnityEngine
{
    public struct Vector2 { public float x, y; }

    public struct Vector3 { public float x, y, z; }

    public struct Quaternion { public float x, y, z, w; }

    public struct Matrix4x4 { public float m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23; }

    public sealed class Mesh
    {
        public bool isReadable { get; }
        public Vector3[] vertices { get; set; }
        public int[] triangles { get; set; }
    }

    public static class Application
    {
        public static event System.Action quitting;
    }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    [System.AttributeUsage(System.AttributeTargets.Method)]
    public sealed class RuntimeInitializeOnLoadMethodAttribute : System.Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { }
    }
}

namespace UnityEngine.UI
{
    public sealed class Slider { }
}
