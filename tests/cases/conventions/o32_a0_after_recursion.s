# n is expected to survive the recursive call in $a0.
main:   li    $a0, 3
        jal   fact
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
fact:   li    $v0, 1
        blez  $a0, done
        addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        addiu $a0, $a0, -1
        jal   fact
        mul   $v0, $v0, $a0
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
done:   jr    $ra
